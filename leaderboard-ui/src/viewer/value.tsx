import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Json } from '../../../src/gym/runtime/json.ts';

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

/** Any component of any environment, as text, tables and lists. Nothing in it is taken for markup. */
export function Value({ value }: { value: Json }): JSX.Element {
  if (typeof value === 'string' && PNG.test(value)) return <Picture base64={value} />;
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

/** On a canvas, since the content security policy allows no data: URL. */
function Picture({ base64 }: { base64: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    createImageBitmap(new Blob([bytes])).then((picture) => {
      if (!canvas.current) return;
      [canvas.current.width, canvas.current.height] = [picture.width, picture.height];
      canvas.current.getContext('2d')?.drawImage(picture, 0, 0);
    });
  }, [base64]);
  return <canvas ref={canvas} role="img" aria-label="A plot from the notebook" />;
}
