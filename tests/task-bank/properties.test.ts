import fc from 'fast-check';
import PptxGenJS from 'pptxgenjs';
import { stringify } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { disk } from '../../src/files/disk.ts';
import { readOnet } from '../../src/occupations/read-onet.ts';
import { checkArchive, unpack } from '../../src/task-bank/documents/archive.ts';
import { extract } from '../../src/task-bank/documents/extract.ts';
import { checkJudges } from '../../src/task-bank/grading/families.ts';
import { checkDraft } from '../../src/task-bank/import/draft.ts';
import { readTasks } from '../../src/task-bank/import/read-tasks.ts';
import { readRubricFile } from '../../src/task-bank/import/rubric-file.ts';
import { xlsxOf, zipOf } from '../support/documents.ts';
import { awkward, holds, holdsFor, madeOf, readsOrNames, spoilt, withTypo } from '../support/properties.ts';
import { scratchFile } from '../support/scratch.ts';
import { folderOf, ONET_FILES } from '../support/task-folders.ts';

describe('a rubric file', () => {
  const paper = (criterion) => ({ categories: [{ name: 'Sums', criteria: [criterion] }] });

  it('reads alike in TOML and JSON, however its keys are spelt', () => {
    const key = fc.constantFrom('expected_value', 'Expected-Value', 'expectedValue', 'expected value');
    return holdsFor(50, awkward, fc.integer({ min: 1, max: 1000 }), key, (text, points, expected) => {
      const content = paper({ Description: text, points, [expected]: text });
      for (const path of [scratchFile('r.toml', stringify(content)), scratchFile('r.json', JSON.stringify(content))])
        expect(readRubricFile(disk, path).criteria).toEqual([
          { category: 'Sums', description: text, points, expected: text },
        ]);
    });
  });

  it('is read or named, however it is damaged', () => {
    const content = paper({ description: 'Right.', points: 2, expected_value: 7 });
    return holdsFor(150, spoilt(content), withTypo(stringify(content)), (json, toml) => {
      for (const path of [scratchFile('r.json', JSON.stringify(json)), scratchFile('r.toml', toml)])
        readsOrNames(path, () => readRubricFile(disk, path));
    });
  });
});

it.each([
  [
    'GDPval',
    {
      sector: '52',
      occupation: '13-2011.00',
      deliverable_files: ['a.pdf'],
      rubric_json: [{ score: 1, criterion: 'Right.' }],
    },
  ],
  ['APEX-Agents', { domain: 'Law', task_name: 'Lease', gold_response: 'No.', rubric: [{ criteria: 'Right.' }] }],
])('a damaged record of %s is read, or named by its place', (_, fields) =>
  holdsFor(200, spoilt({ task_id: 't', prompt: 'Do it.', ...fields }), (record) => {
    const path = scratchFile('tasks.jsonl', JSON.stringify(record));
    readsOrNames(`${path}, record 1`, () => readTasks(disk, path).map(checkDraft));
  }),
);

describe("O*NET's tables", () => {
  it('give every title as written, from a folder or a zip', () => {
    const titles = fc.array(
      madeOf('a ,;|"\'(é').map((text) => `x${text}x`),
      { minLength: 1 },
    );
    return holdsFor(50, titles, (alternateTitles) => {
      const rows = alternateTitles.map((title) => `47-2111.00\t${title}\tn/a\r\n`).join('');
      const files = {
        ...ONET_FILES,
        'Alternate Titles.txt': `O*NET-SOC Code\tAlternate Title\tShort Title\r\n${rows}`,
      };
      for (const path of [folderOf(files), scratchFile('onet.zip', zipOf(files))])
        expect(readOnet(disk, path).release.occupations.at(-1)).toMatchObject({
          title: 'Electricians',
          alternateTitles,
        });
    });
  });

  it.each(Object.keys(ONET_FILES))('are read with %s damaged, or name it', (name) =>
    holdsFor(40, withTypo(ONET_FILES[name]), (text) =>
      readsOrNames(name, () => readOnet(disk, folderOf({ ...ONET_FILES, [name]: text }))),
    ),
  );
});

describe('an archive', () => {
  it('is counted from its directory as it unpacks', () =>
    holdsFor(
      30,
      fc.dictionary(fc.stringMatching(/^[a-z]{1,4}(\/[a-z]{1,4})?\.txt$/), fc.integer({ min: 100, max: 999 })),
      (sizes) => {
        const files = Object.entries(sizes).map(([name, size]) => [name, new Uint8Array(size)]);
        const [zip, counted] = [zipOf(Object.fromEntries(files)), { entries: 0, bytes: 0 }];
        checkArchive(zip, counted);
        expect(counted).toEqual({
          entries: files.length,
          bytes: Object.values(sizes).reduce((sum, size) => sum + size, 0),
        });
        expect([...unpack(zip)]).toEqual(files);
      },
    ));

  it('never unpacks past the size that its directory states', () =>
    holds(fc.nat(9_999), (stated) => {
      const zip = zipOf({ a: new Uint8Array(10_000) });
      zip.writeUInt32LE(stated, zip.lastIndexOf('PK\x01\x02') + 24);
      return unpack(zip).get('a').length <= stated;
    }));
});

it('a cell or a slide keeps text that XML must escape', () =>
  holdsFor(
    15,
    madeOf([...'a é<>&"\'', '&amp;', ']]>']).map((text) => `x${text}x`),
    async (text) => {
      const deck = new PptxGenJS();
      deck.addSlide().addText(text, {});
      const textOf = async (bytes) => (await extract('file', bytes)).parts[0].text.split('\n')[1];
      expect(await textOf(await deck.write({ outputType: 'nodebuffer' }))).toBe(text);
      expect(await textOf(await xlsxOf([[text]]))).toBe(`A1: ${text}`);
    },
  ));

it('tells judges apart by the maker of their model, whoever serves it and however it is spelt', () => {
  const judge = fc.tuple(
    fc.constantFrom('openai/', 'anthropic/', 'compatible/', 'compatible/gateway/'),
    fc.constantFrom('gpt', 'claude', 'gemini', 'llama'),
    fc.boolean(),
    madeOf('0123-.:'),
  );
  const idOf = ([host, name, isLoud, version]) => host + (isLoud ? name.toUpperCase() : name) + version;
  holds(judge, judge, (one, other) => {
    const check = expect(() => checkJudges([idOf(one), idOf(other)]));
    (one[1] === other[1] ? check : check.not).toThrow();
  });
});
