import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { readEpisodes } from '../../src/board/episodes/files/read-episodes.ts';

const fixture = (name, options) => readEpisodes(name, readFileSync(`tests/fixtures/episodes/${name}`), options);
const csv = (grid, options) => readEpisodes('e.csv', Buffer.from(Papa.unparse(grid)), options);
const scoresIn = ({ episodes }) => episodes.map(({ score }) => score);
const timesIn = ({ episodes }) => episodes.map(({ completedAt }) => completedAt);

it("reads Excel's Unicode text, and refuses an older code page", async () => {
  expect((await fixture('excel-unicode.txt')).episodes.map(({ worker }) => worker)).toEqual(['José', 'José', 'Zoë']);
  const older = Buffer.from('agent,worker,score\norca,José,1', 'latin1');
  await expect(readEpisodes('e.csv', older)).rejects.toThrow('is not UTF-8');
});

describe('a Qualtrics export', () => {
  const columns = { score: 'Q1', completedAt: 'RecordedDate' };
  const names = ['Status', 'Progress', 'Finished', 'RecordedDate', 'ResponseId', 'participant', 'model', 'Q1'];
  const labels = ['Antworttyp', 'Stand', 'Beendet', 'Erfassungsdatum', 'Antwort-ID', 'participant', 'model', 'Rating'];
  const ids = (timeZone) => names.map((ImportId) => JSON.stringify({ ImportId, timeZone }));
  const row = (status, progress, finished, score, time = '2026-07-01 09:00:00') =>
    [status, progress, finished, time, 'R_1', 'p1', 'orca', score].map(String);
  const rows = [
    row(0, 100, 1, 80),
    row('IP Address', 100, 'True', 60),
    row(1, 100, 1, 1),
    row('Survey Preview', 100, 'True', 2),
    row(12, 100, 1, 3),
    row(0, 40, 0, 4),
    row('IP-Adresse', 40, 'Falsch', ''),
    row(0, 100, 1, ''),
  ];
  const whole = [names, labels, [], ids('Europe/Berlin'), ...rows];

  it('is read in the zone that it names', async () => {
    const file = await fixture('qualtrics.csv', { columns });
    expect(file).toMatchObject({ problems: [], warnings: [], rows: [4, 5] });
    expect(timesIn(file)).toEqual(['2026-03-03T03:15:00.000Z', '2026-03-03T04:00:00.000Z']);
  });

  it.each([
    ['America/Denver', '2026-03-08 03:30:00', '2026-03-08T09:30:00.000Z'],
    ['Asia/Kolkata', '3/25/2026 5:30', '2026-03-25T00:00:00.000Z'],
    ['Europe/London', '2026-01-05 10:00:00', '2026-01-05T10:00:00.000Z'],
    ['Z', '2026-01-05 10:00:00', '2026-01-05T10:00:00.000Z'],
    ['Asia/Tokyo', '2026-01-05T10:00:00Z', '2026-01-05T10:00:00.000Z'],
  ])('in %s has %s at %s', async (zone, time, instant) => {
    expect(timesIn(await csv([names, labels, ids(zone), row(0, 100, 1, 80, time)], { columns }))).toEqual([instant]);
  });

  it.each([
    ['e.csv', () => Buffer.from(Papa.unparse(whole)), 0],
    ['e.tsv', () => Buffer.from(`\uFEFF${Papa.unparse(whole, { delimiter: '\t' })}`, 'utf16le'), 0],
    ['e.zip', () => zipSync({ 'My survey.csv': Buffer.from(Papa.unparse(whole)) }), 0],
    ['e.xlsx', () => writeXlsxFile([names, labels, ...rows]).toBuffer(), 1],
  ])('as %s counts only real, finished responses', async (name, bytes, warnings) => {
    const file = await readEpisodes(name, await bytes(), { columns });
    expect([scoresIn(file), file.problems, file.warnings.length]).toEqual([[80, 60], [], warnings]);
    expect(file.notes.at(-1)).toBe(
      'Rows left out: 2 from a preview or test, 1 marked as spam, 2 unfinished, 1 with no score.',
    );
  });

  it('has columns that can be named by their question', async () => {
    expect(scoresIn(await csv(whole, { columns: { score: 'Rating' } }))).toEqual([80, 60]);
  });

  it('is read with its legacy header', async () => {
    const legacy = [
      ['V1', 'V7', 'V9', 'V10', 'worker', 'agent', 'Q1', ''],
      ['ResponseID', 'Status', 'EndDate', 'Finished', 'worker', 'agent', 'How good?', ''],
      ['R_1', '0', '2017-07-18 08:28:48', '1', 'p1', 'orca', '70', ''],
      ['R_2', '1', '2017-07-18 08:29:48', '1', 'p1', 'orca', '10', ''],
    ];
    expect(await csv(legacy, { columns: { score: 'Q1', completedAt: 'EndDate' } })).toMatchObject({
      episodes: [{ score: 70 }],
      problems: [],
      warnings: [expect.stringContaining('no time zone')],
    });
  });
});

describe('an MTurk batch', () => {
  const agent = 'Input.model';

  it('has Pacific times', async () => {
    const file = await fixture('mturk-batch.csv', {
      columns: { agent, score: 'Answer.score', completedAt: 'SubmitTime' },
    });
    expect(timesIn(file)).toEqual(['2026-03-03T04:15:00.000Z', '2026-07-01T16:00:00.000Z']);
  });

  it('scores a tick box on a scale of 0 to 1, and on no other', async () => {
    const columns = { agent, score: 'Answer.correct.yes' };
    expect(scoresIn(await fixture('mturk-batch.csv', { columns, scale: [0, 1] }))).toEqual([100, 0]);
    expect((await fixture('mturk-batch.csv', { columns })).problems[0].cause).toContain('add --scale 0:1');
  });

  it('unpacks its answers, and leaves out rejected work', async () => {
    const batch = [
      ['WorkerId', 'AssignmentStatus', agent, 'Answer.taskAnswers', 'Approve', 'Reject'],
      ['W1', 'Approved', 'orca', '[{"score":80}]'],
      ['W2', 'Rejected', 'orca', '[{"score":5}]'],
      ['W3', 'Submitted', 'orca', '[{"score":"60"}]'],
    ];
    expect(await csv(batch, { columns: { agent, score: 'Answer.score' } })).toMatchObject({
      episodes: [{ score: 80 }, { score: 60 }],
      notes: ['Rows left out: 1 rejected.'],
    });
  });
});
