import type { ComponentChildren, JSX } from 'preact';

/** The part of JSON Schema that our OpenAPI document uses. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  prefixItems?: Schema[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export type Definitions = Record<string, Schema>;

/** With references followed and `allOf` merged. */
function resolve(schema: Schema, definitions: Definitions): Schema {
  const { $ref, allOf = [], ...own } = schema;
  const parts = [...($ref ? [definitions[$ref.split('/').pop() as string]] : []), ...allOf].map((part) =>
    resolve(part, definitions),
  );
  const all = [...parts, own];
  return {
    ...Object.assign({}, ...all),
    properties: Object.assign({}, ...all.map(({ properties }) => properties)),
    required: all.flatMap(({ required }) => required ?? []),
  };
}

function typeName(given: Schema, definitions: Definitions): string {
  const { type, enum: values, items, prefixItems, anyOf, oneOf = anyOf } = resolve(given, definitions);
  const names = (schemas: Schema[]): string[] => schemas.map((schema) => typeName(schema, definitions));
  if (values) return values.join(' | ');
  if (oneOf) return [...new Set(names(oneOf))].join(' | ');
  if (prefixItems) return `[${names(prefixItems).join(', ')}]`;
  return items ? `list of ${typeName(items, definitions)}` : [type ?? 'any'].flat().join(' | ');
}

/** The distinct object shapes inside a list or a union. */
function shapesIn(given: Schema, definitions: Definitions): Schema[] {
  const schema = resolve(given, definitions);
  if (Object.keys(schema.properties ?? {}).length > 0) return [schema];
  const inner = schema.oneOf ?? schema.anyOf ?? schema.prefixItems ?? (schema.items ? [schema.items] : []);
  const shapes = inner.flatMap((part) => shapesIn(part, definitions));
  return [...new Map(shapes.map((shape) => [JSON.stringify(shape), shape])).values()];
}

/** Text in which `backticks` mark code. */
export const withCode = (text = ''): ComponentChildren =>
  text.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part));

export function SchemaFields({ schema, definitions }: { schema: Schema; definitions: Definitions }): JSX.Element {
  return (
    <>
      {shapesIn(schema, definitions).map(({ properties = {}, required = [] }, index) => (
        <>
          {index > 0 && <p>or</p>}
          <ul class="schema">
            {Object.entries(properties).map(([name, field]) => {
              const { description, default: usual } = resolve(field, definitions);
              const line = (
                <>
                  <code>{name}</code>{' '}
                  <span class="type">
                    {typeName(field, definitions)}
                    {!required.includes(name) && ', optional'}
                    {String(usual ?? '') && `, default ${usual}`}
                  </span>{' '}
                  {withCode(description)}
                </>
              );
              return (
                <li key={name}>
                  {shapesIn(field, definitions).length === 0 ? (
                    line
                  ) : (
                    <details>
                      <summary>{line}</summary>
                      <SchemaFields schema={field} definitions={definitions} />
                    </details>
                  )}
                </li>
              );
            })}
          </ul>
        </>
      ))}
    </>
  );
}
