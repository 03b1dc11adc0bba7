import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { disk } from '../../../src/files/disk.ts';
import { readOnet } from '../../../src/occupations/read-onet.ts';
import { zipOf } from '../../support/documents.ts';
import { scratchFile } from '../../support/scratch.ts';
import { startService } from '../../support/service.ts';
import { folderOf, ONET_FILES } from '../../support/task-folders.ts';

const codesIn = ({ occupations }) => occupations.map(({ code }) => code);

describe('occupations', () => {
  it('are groups, codes and the built-in few before an import', async () => {
    const { taskBank } = (await startService()).operator;
    const first = async (text) => (await taskBank.searchOccupations(text)).occupations[0];
    expect((await taskBank.searchOccupations('')).occupations).toHaveLength(23);
    expect(await first('legal')).toEqual({ code: '23-0000.00', title: 'Legal Occupations' });
    expect((await first('teacher')).code).toBe('25-0000.00');
    expect((await first('attorney')).code).toBe('23-1011.00');
    expect(await first('47-2111')).toEqual({
      code: '47-2111.00',
      title: 'Construction and Extraction Occupations (47-2111.00)',
    });
    expect((await taskBank.relatedOccupations('47-2111.00')).occupations).toEqual([]);
  });

  it('are found by title, abbreviation and misspelling, on every node, once imported', async () => {
    const node = await startService();
    const { taskBank } = node.operator;
    expect(codesIn(await taskBank.searchOccupations('wireman'))).toEqual([]);
    await (await startService({ db: node.db })).operator.taskBank.importOccupations(
      readOnet(disk, folderOf(ONET_FILES)).release,
    );

    const expected = {
      wireman: '47-2111.00',
      electrican: '47-2111.00',
      'I.C.U. nurses': '29-1141.03',
      nruse: '29-1141.00',
      'Sr. Accountant': '13-2011.00',
      'tax accountant': '13-2082.00',
      'accounting asst': '43-3031.00',
      elect: '47-2111.00',
    };
    for (const [text, code] of Object.entries(expected))
      expect(codesIn(await taskBank.searchOccupations(text))[0], text).toBe(code);
    expect(codesIn(await taskBank.searchOccupations('29-1141'))).toEqual(['29-1141.00', '29-1141.03']);

    const related = await taskBank.relatedOccupations('13-2011');
    expect(codesIn(related)).toEqual(['13-2082.00', '43-3031.00']);
    expect(related.credit).toMatch(/O\*NET 99\.1 Database.*CC BY 4\.0/);
    expect(codesIn(await taskBank.relatedOccupations('29-1141.03'))).toEqual(['29-1141.00']);
  });

  it('answer any text with occupations, each once', async () => {
    const { occupations } = (await startService()).features.bank;
    await fc.assert(
      fc.asyncProperty(fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[\d.-]{1,10}$/)), async (text) => {
        const codes = (await occupations.search(text)).map(({ code }) => code);
        expect(codes).toEqual([...new Set(codes)].filter((code) => /^\d\d-\d{4}\.\d\d$/.test(code)));
      }),
      { seed: 1 },
    );
  });

  it('are the same from the zip, its unpacked folder, or the folder above', () => {
    const nested = Object.fromEntries(Object.entries(ONET_FILES).map(([name, text]) => [`db_99_1_text/${name}`, text]));
    const plain = readOnet(disk, folderOf(ONET_FILES));
    expect(plain.release.occupations).toHaveLength(6);
    expect(readOnet(disk, scratchFile('onet.zip', zipOf(nested)))).toEqual(plain);
    expect(readOnet(disk, folderOf(nested))).toEqual(plain);
  });

  it('are the same from a release that has job titles in place of alternate titles', () => {
    const { 'Alternate Titles.txt': titles, ...others } = ONET_FILES;
    const later = readOnet(
      disk,
      folderOf({ ...others, 'Job Titles.txt': titles.replace('Alternate Title', 'Job Title') }),
    );
    expect(later).toEqual(readOnet(disk, folderOf(ONET_FILES)));
    expect(later.release.occupations.at(-1).alternateTitles).toEqual(['Wireman']);
  });

  it('say what is wrong with a download', () => {
    const { 'Related Occupations.txt': _, ...partial } = ONET_FILES;
    expect(readOnet(disk, folderOf(partial)).missing).toEqual(['Related Occupations.txt']);
    expect(() => readOnet(disk, folderOf({ 'Occupation Data.xlsx': '' }))).toThrow('text format');
    const bad = { 'Occupation Data.txt': 'O*NET-SOC Code\tTitle\n13-2011.00\tA\nNov-11\tB\n' };
    expect(() => readOnet(disk, folderOf(bad))).toThrow('Row 3, column O*NET-SOC Code: "Nov-11" is not an O*NET code');
  });
});
