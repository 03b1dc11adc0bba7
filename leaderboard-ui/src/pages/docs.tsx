import type { JSX } from 'preact';
import { pathOf } from '../../../src/client/transport.ts';
import { client, type PageProps } from '../api.ts';
import { Section } from '../components/figures.tsx';
import { Heading } from '../components/heading.tsx';
import { Loaded } from '../components/loaded.tsx';
import { type Definitions, type Schema, SchemaFields, withCode } from '../components/schema-fields.tsx';
import { Snippet } from '../components/snippet.tsx';
import { useLoad } from '../use-load.ts';

type Content = Record<string, { schema: Schema }>;

interface Operation {
  tags: string[];
  summary: string;
  description: string;
  'x-role': string;
  parameters?: { name: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

interface OpenApi {
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Definitions };
}

const DOCUMENT = 'GET /api/v1/openapi.json';
const TOKEN_ROLES = ['worker', 'seat', 'applicant'];

export function DocsPage({ board }: Partial<PageProps>): JSX.Element {
  const load = useLoad(async (): Promise<OpenApi> => (await client.send(DOCUMENT)).json(), []);

  return (
    <>
      <Heading title="API">
        Public boards need no key, and any site may read them. Everything else takes{' '}
        <code>Authorization: Bearer KEY</code>. Errors are <code>application/problem+json</code> and name the field at
        fault. This page is drawn from the <a href={pathOf(DOCUMENT)}>OpenAPI document</a>.
      </Heading>
      <Snippet label="Try it" text={`curl ${location.origin}/api/v1/boards/${board?.id ?? 'main'}/leaderboard`} />
      <Loaded load={load}>
        {({ tags, paths, components }) =>
          tags.map(({ name }) => (
            <Section key={name} title={name}>
              <div class="card">
                {Object.entries(paths).flatMap(([path, methods]) =>
                  Object.entries(methods)
                    .filter(([, operation]) => operation.tags.includes(name))
                    .map(([method, operation]) => (
                      <Route
                        key={method + path}
                        method={method}
                        path={path}
                        operation={operation}
                        definitions={components.schemas}
                      />
                    )),
                )}
              </div>
            </Section>
          ))
        }
      </Loaded>
    </>
  );
}

function Route({
  method,
  path,
  operation,
  definitions,
}: {
  method: string;
  path: string;
  operation: Operation;
  definitions: Definitions;
}): JSX.Element {
  const { summary, description, parameters = [], requestBody, responses, 'x-role': role } = operation;
  const [[mediaType, answer]] = Object.entries(responses[200].content);
  const [[bodyType, body] = []] = Object.entries(requestBody?.content ?? {});
  const parameterSchema: Schema = {
    properties: Object.fromEntries(
      parameters.map(({ name, description, schema }) => [name, { ...schema, description }]),
    ),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  return (
    <details class="route">
      <summary>
        <code>
          <b>{method.toUpperCase()}</b> {path}
        </code>
        <span>
          {summary}{' '}
          {role !== 'public' && (
            <span class="tag">
              {role} {TOKEN_ROLES.includes(role) ? 'token' : 'key'}
            </span>
          )}
        </span>
      </summary>
      <p>{withCode(description)}</p>
      {parameters.length > 0 && <h3>Parameters</h3>}
      <SchemaFields schema={parameterSchema} definitions={definitions} />
      {body && <h3>Body: {bodyType}</h3>}
      {body && <SchemaFields schema={body.schema} definitions={definitions} />}
      <h3>Answer: {mediaType}</h3>
      <SchemaFields schema={answer.schema} definitions={definitions} />
    </details>
  );
}
