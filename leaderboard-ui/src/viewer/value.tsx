import type { JSX } from 'preact';
import type { Json } from '../../../src/gym/runtime/json.ts';
import { type Cell, CellOutput } from './cell-output.tsx';
import { Picture } from './picture.tsx';

/** How every PNG file begins, in base 64. */
const PNG = /^iVBORw0KGgo[A-Za-z\d+/]+=*$/;

export const nameInWords = (name: string): string =>
  name
    .replaceAll('_', ' ')
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (c) => ` ${c.toLowerCase()}`)
    .replace(/^./, (c) => c.toUpperCase());

export const isBlank = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).every(isBlank) : (value ?? '') === '';

const isShort = (value: Json | undefined): boolean => typeof value !== 'object' && String(value).length <= 120;

const isRow = (item: Json): boolean =>
  typeof item === 'object' &&
  item !== null &&
  Object.values(item).every((cell) => (Array.isArray(cell) ? cell.every(isShort) : cell === null || isShort(cell))) &&
  !String(Object.values(item)).includes('\n');

const isCell = (value: Json): value is Json & Cell => {
  const { code, output, plots } = Object(value);
  return typeof code === 'string' && typeof output === 'string' && Array.isArray(plots);
};

/** Any component of any environment, as text, tables and lists. Nothing in it is taken for markup. */
export function Value({ value }: { value: Json }): JSX.Element {
  if (typeof value === 'string' && PNG.test(value)) return <Picture image={value} />;
  if (typeof value !== 'object' || value === null) return <pre>{String(value)}</pre>;
  if (!Array.isArray(value))
    return (
      <dl>
        {Object.entries(value as Record<string, Json>)
          .filter(([, part]) => !isBlank(part))
          .map(([name, part]) => (
            <div key={name}>
              <dt>{nameInWords(name)}</dt>
              <dd>
                <Value value={part} />
              </dd>
            </div>
          ))}
      </dl>
    );
  if (value.every(isCell))
    return (
      <ol>
        {value.map((cell, at) => (
          <li class="cell">
            <pre class="code">{cell.code}</pre>
            <CellOutput cell={cell} number={at + 1} />
          </li>
        ))}
      </ol>
    );
  if (value.every(isRow)) return <Rows rows={value} />;
  return (
    <ol>
      {value.map((item) => (
        <li>
          <Value value={item} />
        </li>
      ))}
    </ol>
  );
}

function Rows({ rows }: { rows: Record<string, Json>[] }): JSX.Element {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{nameInWords(column)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {columns.map((column) => (
              <td>{Object.hasOwn(row, column) && [row[column]].flat().join(', ')}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
