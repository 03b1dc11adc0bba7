import { z } from 'zod';

export const callable = z.custom((value) => typeof value === 'function', 'must be a function');
const components = z.record(z.string(), z.json());

const environmentSchema = z.object({
  name: z.string().regex(/^[a-z\d]+(-[a-z\d]+)*$/, 'must be lower-case words joined by hyphens'),
  version: z.int(),
  cases: z.array(z.unknown()).min(1),
  editor: z.string(),
  open: callable,
  score: callable,
});

const actions = z
  .record(
    z.string(),
    z.object({
      description: z.string().min(1),
      parameters: z.record(z.string().regex(/^\w+$/), z.enum(['text', 'verbatim', 'number', 'list'])),
      run: callable,
    }),
  )
  .default({});

const workspaceSchema = z.object({
  description: z.string().min(1),
  query: z.string().min(1),
  hidden: z.array(z.string()).optional(),
  shared: components,
  files: z.unknown().optional(),
  private: components.optional(),
  sharedActions: actions,
  privateActions: actions,
});

const listed = ({ issues }: z.ZodError): string[] =>
  issues.map(({ path, message }) => `${path.join('.') || 'the whole'}: ${message}`);

export function faultsIn(schema: z.ZodType, value: unknown): string[] {
  const { error } = schema.safeParse(value);
  return error ? listed(error) : [];
}

/** A JavaScript module is not type-checked, so its shape is checked when it is loaded. */
export const environmentFaults = (environment: unknown): string[] => faultsIn(environmentSchema, environment);

export function workspaceFaults(workspace: unknown, editor: string): string[] {
  const { data, error } = workspaceSchema.safeParse(workspace);
  if (error) return listed(error);
  const names = ['FINISH', 'EDITOR_UPDATE', ...Object.keys(data.sharedActions), ...Object.keys(data.privateActions)];
  return [
    ...(typeof data.shared[editor] === (data.files ? 'object' : 'string')
      ? []
      : [`shared.${editor}: the editor must be ${data.files ? 'a list of files' : 'text'}`]),
    ...Object.keys(data.private ?? {})
      .filter((name) => Object.hasOwn(data.shared, name))
      .map((name) => `private.${name}: a shared component has the same name`),
    ...names
      .filter((name, at) => !/^[A-Z][A-Z\d_]*$/.test(name) || names.indexOf(name) < at)
      .map((name) => `${name}: an action's name must be upper case, and that of no other action`),
  ];
}
