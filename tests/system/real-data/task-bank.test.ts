import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { disk } from '../../../src/files/disk.ts';
import { importTasks } from '../../../src/importing/import-tasks.ts';
import { BUILT_IN_OCCUPATIONS } from '../../../src/occupations/built-in.ts';
import { EVERYDAY_TITLES } from '../../../src/occupations/everyday-titles.ts';
import { readOnet } from '../../../src/occupations/read-onet.ts';
import { readTasks } from '../../../src/task-bank/import/read-tasks.ts';
import { dataFolder } from '../../support/prerequisites.ts';
import { dataPath } from '../../support/real-data.ts';
import { startService } from '../../support/service.ts';

const textAt = (name) => readFileSync(dataPath(name), 'utf8').trim();

describe.skipIf(!dataFolder)('the task bank on real data', () => {
  it("imports GDPval's 50 tasks with the right occupations, the same before and after O*NET", async () => {
    const { taskBank } = (await startService()).operator;
    const importAll = () => importTasks(taskBank, disk, readTasks(disk, dataPath('gdpval/tasks.jsonl')));
    const saved = await importAll();
    expect(saved).toHaveLength(50);
    expect(saved.filter(({ missingFiles }) => missingFiles.length === 0)).toHaveLength(20);

    const answers = Papa.parse(textAt('gdpval/occupations.csv'), { header: true }).data;
    const criteria = [];
    for (const record of textAt('gdpval/tasks.jsonl')
      .split('\n')
      .map((line) => JSON.parse(line))) {
      const { task } = await taskBank.task({ id: record.task_id });
      const answer = answers.find(({ occupation }) => occupation === record.occupation);
      expect([task.occupations.toSorted().join(';'), task.sector]).toEqual([answer.onet_soc_code, answer.naics_sector]);
      criteria.push(...task.rubric.criteria);
    }
    expect([criteria.length, criteria.filter(({ points }) => points < 0).length]).toEqual([2441, 8]);

    await taskBank.importOccupations(readOnet(disk, dataPath('onet')).release);
    expect((await importAll()).filter(({ status }) => status !== 'unchanged')).toEqual([]);
  });

  it("finds each of O*NET's 1,016 occupations by its own title, and others by what people type", async () => {
    const { operator, features } = await startService();
    const { occupations } = features.bank;
    const { release } = readOnet(disk, dataPath('onet'));
    expect(await operator.taskBank.importOccupations(release)).toMatchObject({
      occupations: 1016,
      titles: 56_505 + 7_955,
    });
    const first = async (text) => (await occupations.search(text))[0];
    for (const { code, title } of release.occupations) expect(await first(title)).toEqual({ code, title });

    // None of these is among the built-in everyday titles.
    const typed = {
      paralegal: 'Paralegals and Legal Assistants',
      'HR mgr': 'Human Resources Managers',
      'ICU nurse': 'Critical Care Nurses',
      CNA: 'Nursing Assistants',
      DBA: 'Database Administrators',
      'pharmacy tech': 'Pharmacy Technicians',
      'web dev': 'Web Developers',
      'VP of sales': 'Sales Managers',
      'grafic desiner': 'Graphic Designers',
      electrican: 'Electricians',
      'senior data scientist': 'Data Scientists',
      waitress: 'Waiters and Waitresses',
    };
    for (const [text, title] of Object.entries(typed)) expect((await first(text)).title, text).toBe(title);

    expect((await occupations.related('11-1011.00')).slice(0, 3)).toEqual(['11-1021.00', '13-1111.00', '11-3031.01']);
    const titles = new Map(release.occupations.map(({ code, title }) => [code, title]));
    expect([...BUILT_IN_OCCUPATIONS].filter(([code, title]) => titles.get(code) !== title)).toEqual([]);
    expect(Object.keys(EVERYDAY_TITLES).filter((code) => !titles.has(code))).toEqual([]);
  });
});
