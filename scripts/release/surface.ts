import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import ts from 'typescript';
import manifest from '../../package.json' with { type: 'json' };
import { createProgram } from '../../src/cli/program.ts';
import { agentPath, PAGES } from '../../src/http/pages.ts';
import { REQUIRED, type Surface } from './surface-changes.ts';

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

type Content = { content?: Record<string, { schema: Schema }> };

interface OpenApi {
  components: { schemas: Record<string, Schema> };
  paths: Record<
    string,
    Record<
      string,
      {
        operationId: string;
        'x-role': string;
        parameters?: { name: string; required: boolean; schema: Schema }[];
        requestBody?: Content;
        responses: Record<string, Content>;
      }
    >
  >;
}

const textsIn = (folder: string, extension: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(extension))
    .map((path) => readFileSync(join(folder, path), 'utf8'));

/** The words that the manual sets as code, and those of its examples. The pages for contributors promise nothing. */
function wordsInManual(): Set<string> {
  const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((name) =>
    /(?<!architecture|testing|performance)\.md$/.test(name),
  );
  const manual = ['README.md', ...pages.map((name) => `docs/${name}`)].map((path) => readFileSync(path, 'utf8'));
  const code = manual.flatMap((page) => page.match(/```.+?```|`[^`]+`/gs) ?? []);
  return new Set([...code, ...textsIn('examples', '.mjs')].join(' ').match(/\w+/g));
}

/** What the product offers, one fact a line, and how much of that the manual, `--help` and the OpenAPI document show. */
export function surfaceOf(openApi: OpenApi): Surface {
  const words = wordsInManual();
  const pages = [
    ...Object.keys(PAGES),
    decodeURI(agentPath('{id}')),
    '/episodes/{number}',
    '/embed',
    '/preview.png',
  ].map((path) => `page ${path}: exists`);
  const always = [...apiFacts(openApi), ...commandFacts(createProgram(), 'command'), ...pages];
  const others = [...exportFacts(words), ...nameFacts(words)];
  return {
    offered: new Set([...always, ...others.map(({ fact }) => fact)]),
    shown: new Set([...always, ...others.filter(({ isShown }) => isShown).map(({ fact }) => fact)]),
  };
}

function* apiFacts({ paths, components }: OpenApi): Generator<string> {
  const inputs = new Set<string>();
  function* facts(place: string, schema: Schema, isInput: boolean): Generator<string> {
    const { $ref, type = [], properties = {}, required = [], items, anyOf = [], oneOf = [], allOf = [] } = schema;
    const name = $ref?.split('/').at(-1);
    if (name && isInput) inputs.add(name);
    const kinds = name ? [name] : (schema.enum?.map((value) => JSON.stringify(value)) ?? [type].flat());
    for (const kind of kinds) yield `${place}: ${kind}`;
    for (const part of [...anyOf, ...oneOf, ...allOf]) yield* facts(place, part, isInput);
    if (items) yield* facts(`${place}[]`, items, isInput);
    for (const [field, inner] of Object.entries(properties)) yield* facts(`${place}.${field}`, inner, isInput);
    if (isInput) yield* required.map((field) => `${place}.${field}${REQUIRED}`);
  }

  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { operationId, parameters = [], requestBody, responses, ...rest }] of Object.entries(
      operations,
    )) {
      const route = `route ${operationId}`;
      yield `${route}: ${method.toUpperCase()} ${path} for ${rest['x-role']}`;
      for (const { name, required, schema } of parameters.filter(({ name }) => !path.includes(`{${name}}`))) {
        yield* facts(`${route} ?${name}`, schema, true);
        if (required) yield `${route} ?${name}${REQUIRED}`;
      }
      for (const { schema } of Object.values(requestBody?.content ?? {})) yield* facts(`${route} body`, schema, true);
      for (const { schema } of Object.values(responses[200].content ?? {}))
        yield* facts(`${route} answer`, schema, false);
    }
  }
  // A set's iterator also visits what is added meanwhile: the inputs within inputs.
  for (const name of inputs) yield* facts(`schema ${name}`, components.schemas[name], true);
  for (const [name, schema] of Object.entries(components.schemas)) yield* facts(`schema ${name}`, schema, false);
}

function* commandFacts(command: Command, place: string): Generator<string> {
  yield `${place}: runs`;
  for (const [at, { required }] of command.registeredArguments.entries()) {
    yield `${place} <${at + 1}>: argument`;
    if (required) yield `${place} <${at + 1}>${REQUIRED}`;
  }
  for (const { long, argChoices = [], envVar, mandatory, required } of command.options) {
    yield `${place} ${long}: ${required ? 'value' : 'flag'}`;
    yield* argChoices.map((choice) => `${place} ${long}: "${choice}"`);
    if (envVar) yield `${place} ${long}: $${envVar}`;
    if (mandatory) yield `${place} ${long}${REQUIRED}`;
  }
  for (const inner of command.commands) yield* commandFacts(inner, `${place} ${inner.name()}`);
}

interface Offer {
  fact: string;
  isShown: boolean;
}

/** Names in capitals: the variables that no flag stands for, Cloudflare's settings, and environments' actions. */
function nameFacts(words: Set<string>): Offer[] {
  const source = [...textsIn('src', '.ts'), ...textsIn('tasks', '.ts')].join(' ');
  const names = source.replace(/\/\*\*.*?\*\//gs, '').match(/\b[A-Z]+(_[A-Z]+)+\b/g) ?? [];
  return names.map((name) => ({ fact: `name ${name}: exists`, isShown: words.has(name) }));
}

/** From the declarations, so types count too. The client's methods are all shown: the manual promises one for each route. */
function* exportFacts(words: Set<string>): Generator<Offer> {
  const entries = Object.entries(manifest.exports).flatMap(([path, to]) =>
    typeof to === 'string' ? [] : { path, file: to.types },
  );
  const program = ts.createProgram(
    entries.map(({ file }) => file),
    { module: ts.ModuleKind.NodeNext, types: [] },
  );
  const checker = program.getTypeChecker();
  const isBuiltIn = ({ declarations = [] }: ts.Symbol): boolean =>
    declarations.some((node) => program.isSourceFileDefaultLibrary(node.getSourceFile()));

  /** A member that is one of our classes, or makes one as `client.board()` does, is opened in turn. */
  function* members(place: string, type: ts.Type, isOwnerShown: boolean, within: ts.Type[] = []): Generator<Offer> {
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || within.includes(type)) return;
    for (const member of type.getProperties().filter((one) => !one.name.startsWith('#') && !isBuiltIn(one))) {
      const own = checker.getTypeOfSymbol(member);
      const result = own.getCallSignatures()[0]?.getReturnType();
      const inner = result ?? own;
      const isClientMethod = place.startsWith('export ./client') && (result !== undefined || inner.isClass());
      const isShown = isOwnerShown && (isClientMethod || words.has(member.name));
      yield { fact: `${place}.${member.name}: member`, isShown };
      if (inner.isClass()) yield* members(`${place}.${member.name}`, inner, isShown, [...within, type]);
    }
  }

  for (const { path, file } of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const [place, isShown] = [`export ${path} ${exported.name}`, words.has(exported.name)];
      yield { fact: `${place}: exists`, isShown };
      // The manual shows what the library and the gym take without naming the types. The client's are among the schemas.
      const areMembersShown = isShown || path !== './client';
      if (symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))
        yield* members(place, checker.getDeclaredTypeOfSymbol(symbol), areMembersShown);
    }
  }
}
