import { basename, join } from 'node:path';
import { unzipSync } from 'fflate';
import { BadCell } from '../files/cells.ts';
import { type CsvRecord, filled, parseCsvRecords } from '../files/csv-records.ts';
import type { FileTree } from '../files/file-tree.ts';
import { encodingOf } from '../files/plain-text.ts';
import { parseOccupation } from './groups.ts';
import type { OccupationEntry, Release } from './release.ts';

const WHERE_TO_GET = 'Download the database in its text format from https://www.onetcenter.org/database.html.';
const LARGEST_FILE = 64 * 2 ** 20;
const LARGEST_ZIP = 256 * 2 ** 20;
const CODE = 'O*NET-SOC Code';

const FILES = {
  occupations: 'Occupation Data.txt',
  alternate: 'Alternate Titles.txt',
  /** Later releases, such as 31.0, have this in place of the alternate titles. */
  jobTitles: 'Job Titles.txt',
  reported: 'Sample of Reported Titles.txt',
  related: 'Related Occupations.txt',
  readMe: 'Read Me.txt',
};

const keyOf = (path: string): string =>
  basename(path)
    .toLowerCase()
    .replace(/[^a-z]/g, '');
const isWanted = (path: string): boolean =>
  !basename(path).startsWith('.') && Object.values(FILES).some((name) => keyOf(name) === keyOf(path));

/** O*NET's text download, as a folder or a zip. `missing` names the files that it can do without. */
export function readOnet(tree: FileTree, path: string): { release: Release; missing: string[] } {
  const files = new Map(
    filesIn(tree, path).map(([name, bytes]) => [keyOf(name), new TextDecoder(encodingOf(bytes)).decode(bytes)]),
  );
  if (!files.has(keyOf(FILES.occupations))) throw new Error(`${path} holds no "${FILES.occupations}". ${WHERE_TO_GET}`);

  const missing: string[] = [];
  function rowsOf<const Column extends string, Item>(
    name: string,
    columns: Column[],
    convert: (row: CsvRecord<Column | typeof CODE>) => Item,
  ): [string, Item][] {
    const text = files.get(keyOf(name));
    if (text !== undefined)
      return parseCsvRecords(text, name, { columns: [CODE, ...columns] }, (row) => [
        row.read(CODE, readCode),
        convert(row),
      ]);
    missing.push(name);
    return [];
  }

  const entries = new Map<string, OccupationEntry>();
  for (const [code, title] of rowsOf(FILES.occupations, ['Title'], (row) => row.read('Title', filled)))
    entries.set(code, { code, title, reportedTitles: [], alternateTitles: [], related: [] });
  const [titles, column] = files.has(keyOf(FILES.jobTitles))
    ? [FILES.jobTitles, 'Job Title']
    : [FILES.alternate, 'Alternate Title'];
  for (const [code, title] of rowsOf(titles, [column], (row) => row.read(column, filled)))
    entries.get(code)?.alternateTitles.push(title);
  for (const [code, title] of rowsOf(FILES.reported, ['Reported Job Title'], (row) =>
    row.read('Reported Job Title', filled),
  ))
    entries.get(code)?.reportedTitles.push(title);
  const related = rowsOf(FILES.related, [`Related ${CODE}`, 'Index'], (row) => ({
    other: row.read(`Related ${CODE}`, readCode),
    index: row.number('Index'),
  }));
  for (const [code, { other }] of related.sort(([, a], [, b]) => a.index - b.index))
    entries.get(code)?.related.push(other);

  const version = /O\*NET (\d+\.\d+) /.exec(files.get(keyOf(FILES.readMe)) ?? '')?.[1] ?? null;
  return { release: { version, occupations: [...entries.values()] }, missing };
}

function readCode(text: string): string {
  const code = parseOccupation(text);
  if (!code) throw new BadCell('is not an O*NET code');
  return code;
}

function filesIn(tree: FileTree, path: string): [string, Uint8Array][] {
  if (tree.isFolder(path))
    return filesInFolder(tree, path).map((file) => [
      file,
      tree.bytesOf(file, { mostBytes: LARGEST_FILE, ifLarger: WHERE_TO_GET }),
    ]);
  if (!tree.isFile(path)) throw new Error(`There is no folder or zip ${path}. ${WHERE_TO_GET}`);
  const zip = tree.bytesOf(path, { mostBytes: LARGEST_ZIP, ifLarger: WHERE_TO_GET });
  try {
    const files = unzipSync(zip, {
      filter({ name, originalSize }) {
        if (isWanted(name) && originalSize > LARGEST_FILE)
          throw new Error(`${name} unpacks to more than ${LARGEST_FILE / 2 ** 20} MB`);
        return isWanted(name);
      },
    });
    return Object.entries(files);
  } catch (error) {
    throw new Error(`${path} cannot be read as a zip (${(error as Error).message}). Give O*NET's zip, or its folder.`);
  }
}

/** Unzipping leaves the files in a folder such as db_30_1_text. */
function filesInFolder(tree: FileTree, path: string): string[] {
  const names = tree.namesIn(path).sort();
  const inner = names.findLast((name) => /^db_.*_text$/.test(name));
  return inner && !names.some(isWanted)
    ? filesInFolder(tree, join(path, inner))
    : names.filter(isWanted).map((name) => join(path, name));
}
