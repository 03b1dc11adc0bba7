import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { readEpisodes } from '../../src/board/episodes/files/read-episodes.ts';

const read = (name, text, options) => readEpisodes(name, Buffer.from(text), options);
const csv = (text, options) => read('episodes.csv', text, options);

const EXPECTED = [
  { agent: 'Orca, Jr', worker: '007', score: 81.5, completedAt: '2026-03-01T00:00:00.000Z' },
  { agent: 'Héron', worker: 'w2', score: 0, completedAt: '2026-03-25T00:00:00.000Z' },
];

describe('a file as people save it reads like a clean one', () => {
  it.each([
    ['clean', 'e.csv', 'agent,worker,score,completedAt\n"Orca, Jr",007,81.5,2026-03-01\nHéron,w2,0,2026-03-25\n'],
    [
      'German Excel',
      'e.CSV',
      '\uFEFFsep=;\r\nAgent;Worker;Score;Date\r\nOrca, Jr;007;81,5;01.03.2026\r\nHéron;w2;0,0;25.03.2026\r\n;;;\r\n',
    ],
    [
      'titled',
      'e.csv',
      'Study results, round 2\nScore,out of 100\n\nModel,User ID,Score (0-100),Completed At,\n"Orca, Jr",007,81.5%,3/1/2026,\n\n  \nHéron,w2,0%,3/25/2026,\n',
    ],
    ['tabs', 'e.tsv', 'human\tgrade\tmodel\ttimestamp\n007\t81.5\tOrca, Jr\t1772323200\nw2\t0\tHéron\t1774396800000'],
    [
      'typed',
      'e.txt',
      'agent | worker | score | date\n--- | --- | --- | ---\n "Orca, Jr" | 007 | 81.5 | 1 March 2026\nHéron | w2 | 0 | Mar 25th, 2026\n',
    ],
    [
      'joined',
      'e.csv',
      'agent,worker,score,date\r"Orca, Jr",007,8.15E+01,46082\ragent,worker,score,date\rHéron,w2,0,20260325',
    ],
    ['a JSON list', 'e.json', JSON.stringify(EXPECTED)],
    ['wrapped JSON', 'e.json', JSON.stringify({ study: 'x', results: EXPECTED }, null, 2)],
    [
      'JSON Lines',
      'e.jsonl',
      `${JSON.stringify({ ...EXPECTED[0], score: '81.5', task: null })}\r\n\r\n${JSON.stringify(EXPECTED[1])}`,
    ],
  ])('%s', async (_, name, text) => {
    expect(await read(name, text)).toMatchObject({ episodes: EXPECTED, problems: [], warnings: [] });
  });

  it('xlsx, on a later sheet and under a title', async () => {
    const rows = EXPECTED.map(({ agent, worker, score, completedAt }) => [
      agent,
      worker,
      score,
      { value: new Date(completedAt), format: 'dd/mm/yyyy' },
    ]);
    const sheets = [
      { sheet: 'Notes', data: [['About', 'this study']] },
      { sheet: 'Data', data: [['Results'], [], ['Model', 'Human', 'Score', 'Date'], rows[0], [], rows[1]] },
    ];
    const bytes = await writeXlsxFile(sheets).toBuffer();
    expect(await readEpisodes('e.xlsx', bytes)).toMatchObject({
      episodes: EXPECTED,
      rows: [4, 6],
      notes: [expect.stringContaining('"Data"'), 'The header is on row 3.'],
    });
    await expect(readEpisodes('e.xlsx', bytes, { sheet: 'Other' })).rejects.toThrow('The workbook has "Notes", "Data"');
  });

  it('with any text, separator and decimal mark', async () => {
    const name = fc
      .stringMatching(/^[a-z][a-z,;"'| é]{0,8}[a-z]$/)
      .filter((text) => !/^(na|nan|null|none)$/.test(text) && !text.includes(' '));
    const rows = fc.array(fc.record({ agent: name, worker: name, score: fc.nat(100_000).map((n) => n / 1000) }), {
      minLength: 1,
    });
    const property = fc.asyncProperty(
      rows,
      fc.constantFrom(',', ';', '\t', '|'),
      fc.constantFrom('.', ','),
      async (episodes, delimiter, mark) => {
        const text = Papa.unparse(
          episodes.map((row) => ({ ...row, score: String(row.score).replace('.', mark) })),
          { delimiter },
        );
        expect(await csv(`A title\r\n${text}`, { scale: [0, 100] })).toMatchObject({ episodes, problems: [] });
      },
    );
    await fc.assert(property, { seed: 3 });
  });
});

describe('columns', () => {
  it('are reported, with those left unused', async () => {
    const { mapping, unused } = await csv('agent,model,user_id,notes,accuracy,score\nA,m,h,x,1,2');
    expect([mapping, unused]).toEqual([
      { agent: 'agent', worker: 'user_id', score: 'score' },
      ['model', 'notes', 'accuracy'],
    ]);
  });

  it('can be chosen, or left out', async () => {
    const { episodes } = await csv('agent,model,user,Mark %,sector\nA,m,h,2,Banking', {
      columns: { agent: 'model', score: 'mark', sector: '' },
    });
    expect(episodes).toEqual([{ agent: 'm', worker: 'h', score: 2 }]);
  });

  it('carry every optional field, flat or nested', async () => {
    const whole = {
      id: '1',
      agent: 'A',
      solo: true,
      task: 't',
      score: 5,
      occupation: '13-2011.00',
      sector: '52',
      effort: { rounds: 3, tokens: 18200, costUsd: 0.31 },
      metadata: { a: { b: 1 } },
    };
    const flat =
      'id;agent;worker;solo;task;score;SOC code;NAICS;rounds;tokens;minutes;cost;metadata\n1;A;NA;YES;t;5;13-2011;52.0;3;18.200;;$0,31;{"a":{"b":1}}';
    for (const file of [await csv(flat), await read('e.json', JSON.stringify(whole))])
      expect(file.episodes).toEqual([whole]);
  });

  it('name episodes the same way whatever the other rows hold', async () => {
    const { episodes, problems } = await csv('session_id,model,user,score\ns1,A,h,10\ns1,A,h,20');
    expect([episodes[0].id, problems[0].cause]).toEqual(['s1', expect.stringContaining('--column id=')]);
  });

  it('in another unit are not taken', async () => {
    const { episodes, unused } = await csv(
      'agent,worker,score,Cost (cents),Tokens (k),Duration (minutes)\nA,h,5,31,18,41',
    );
    expect([episodes[0].effort, unused]).toEqual([{ minutes: 41 }, ['Cost (cents)', 'Tokens (k)']]);
  });
});

describe('values', () => {
  it.each([
    ['0.07', [0, 1], 7],
    ['2', [5, 1], 75],
    ['-1', [-2, 2], 25],
    ['61,111', undefined, 61.111],
  ])('the score %s on the scale %j is %d', async (cell, scale, score) => {
    expect((await csv(`agent;worker;score\nA;h;${cell}`, { scale })).episodes[0].score).toBe(score);
  });

  it.each([
    '2026-03-01T23:30-08:00',
    '2026-03-02T07:30Z',
    '2026-03-02 07:30',
    '2026/3/2 7:30 AM',
    '02.03.26 07:30:00 UTC',
    'Mon, 02 Mar 2026 13:00:00 +0530',
    '46083.3125',
  ])('%s is one instant', async (cell) => {
    expect((await csv(`agent;worker;score;date\nA;h;9;${cell}`)).episodes[0].completedAt).toBe(
      '2026-03-02T07:30:00.000Z',
    );
  });

  it('a date that reads both ways is never guessed', async () => {
    const text = 'agent,worker,score,date\nA,h,9,01/02/2026';
    await expect(csv(text)).rejects.toThrow('--date-order');
    const dateBy = async (dateOrder) => (await csv(text, { dateOrder })).episodes[0].completedAt.slice(0, 10);
    expect([await dateBy('dmy'), await dateBy('mdy')]).toEqual(['2026-02-01', '2026-01-02']);
  });

  it('1,234 follows the rest of the file, and is otherwise not guessed', async () => {
    const minutes = (score) => csv(`agent;worker;score;minutes\nA;h;${score};1,234`);
    expect([(await minutes('9.5')).episodes[0].effort, (await minutes('9,5')).episodes[0].effort]).toEqual([
      { minutes: 1234 },
      { minutes: 1.234 },
    ]);
    expect((await minutes('9')).problems[0].cause).toContain('thousands or a decimal');
  });

  it('scores that all lie in 0–1 are refused, unless the scale was given', async () => {
    const text = 'agent,worker,score\nA,h,0.4\nB,h,1';
    await expect(csv(text)).rejects.toThrow('--scale 0:1 if');
    expect((await csv(text, { scale: [0, 100] })).episodes).toMatchObject([{ score: 0.4 }, { score: 1 }]);
  });

  it('an accent is one letter however it is encoded, and Nan is a name', async () => {
    const { episodes } = await csv('agent,worker,score\nH\u00e9ron,Nan,5\nHe\u0301ron,Nan,5');
    expect(episodes).toEqual(Array(2).fill({ agent: 'Héron', worker: 'Nan', score: 5 }));
  });

  it.each(['202603011000', '00000', '12'])('the number %s is no date', async (cell) => {
    expect((await csv(`agent,worker,score,date\nA,h,9,${cell}`)).problems).toMatchObject([{ column: 'date' }]);
  });

  it('a header that names another scale is refused', async () => {
    await expect(csv('agent,worker,Score (1-5)\nA,h,4')).rejects.toThrow('--scale 1:5');
  });

  it.each([
    ['whole numbers from pandas', 'agent,worker,score\n4.0,17.0,5', { agent: '4.0', worker: '17' }],
    ['quotes in TSV', 'agent\tworker\tscore\ttask\nA\th\t5\t"Moby Dick" summary', { task: '"Moby Dick" summary' }],
    ['formula guards in our own export', "number,status,agent,worker,score\n2,counted,'@cf/x,h,5", { agent: '@cf/x' }],
    ['last century', 'agent,worker,score,date\nA,h,5,25.03.99', { completedAt: '1999-03-25T00:00:00.000Z' }],
  ])('%s', async (_, text, expected) => {
    expect((await csv(text)).episodes).toMatchObject([expected]);
  });

  it('workers who differ only by case get a warning', async () => {
    expect((await csv('agent,worker,score\nA,Ann,5\nA,ann,5')).warnings).toEqual([
      expect.stringContaining('"Ann" and "ann"'),
    ]);
  });
});

describe('bad rows are listed with row, column and cause', () => {
  it('in a table', async () => {
    const { episodes, problems, notes } = await csv(
      [
        'id,Model,user,Score,date',
        '1,Acme,h,0,',
        '2,Acme,h,,',
        '',
        '3,Acme,,abc,2026-02-30',
        '4,Acme,h,101,',
        '5,acme ,h,1,',
        '1,Acme,h,7,',
        '1,Acme,h,0,',
        '6,Acme,h,81,5,x',
        '7,Acme,h,NaN,',
      ].join('\n'),
    );
    expect(episodes).toEqual([{ id: '1', agent: 'Acme', worker: 'h', score: 0 }]);
    expect(notes).toEqual(['Rows left out: 1 repeating an earlier id and its content.']);
    expect(problems.map(({ row, column, cause }) => `${row} ${column}: ${cause}`)).toEqual([
      '3 Score: is empty',
      '5 Score: "abc" is not a number',
      expect.stringMatching(/^5 date: "2026-02-30" is not a date/),
      '5 user: is empty',
      '6 Score: "101" is outside the scale 0:100',
      expect.stringMatching(/^7 Model: "acme" differs from "Acme"/),
      expect.stringMatching(/^8 id: "1" is already the id of row 2, with other content/),
      expect.stringMatching(/^10 undefined: has 6 cells under a header of 5/),
      '11 Score: "NaN" stands for no value',
    ]);
  });

  it('in JSON Lines', async () => {
    const { rows, problems } = await read(
      'e.jsonl',
      '{"agent":"A","worker":1,"score":10}\n{"agent":\n7\n{"agent":"A","worker":"h","score":1e999}',
    );
    expect([rows, problems.map(({ row }) => row)]).toEqual([[1], [2, 3, 4]]);
  });
});

it.each([
  ['e.csv', '', 'holds no episodes'],
  ['e.csv', 'agent,worker,score\n', 'holds no episodes'],
  [
    'e.csv',
    'agent,who,mark\nA,h,1',
    'No column looks like worker or score. Name it with --column worker=NAME --column score=NAME',
  ],
  ['e.csv', 'agent,worker,score,Score\nA,h,1,2', 'Two columns could be score'],
  ['e.csv', 'agent,worker,score\nA,"h,1\nB,h,2', 'Row 2 has a quote'],
  ['e.csv', Buffer.from('agent,worker,score\nHéron,h,1', 'latin1'), 'not UTF-8'],
  ['e.json', '[{"agent":"A"},\n{"agent":"B"}\n', 'not valid JSON'],
  ['e.xlsx', 'agent,worker,score', 'cannot be read as an xlsx'],
])('an unreadable %s is refused with its cause (case %#)', async (name, text, cause) => {
  await expect(read(name, text)).rejects.toThrow(cause);
});

it('any text gives episodes, bad rows or a refusal, never a crash', async () => {
  const cell = fc.oneof(fc.string(), fc.stringMatching(/^[0-9/.,:\- TZe+]{0,22}$/));
  const property = fc.asyncProperty(fc.array(fc.array(cell, { maxLength: 7 })), async (rows) => {
    const text = Papa.unparse([['agent', 'worker', 'score', 'date', 'minutes', 'metadata'], ...rows]);
    const { episodes = [], name = 'Refusal' } = await csv(text).catch((error) => error);
    expect(name).toBe('Refusal');
    for (const { score } of episodes) expect(score >= 0 && score <= 100).toBe(true);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

it("CollabSkill's sessions.json counts the rows that its authors count", async () => {
  const session = (session_id, changes) => ({
    session_id,
    user_id: 'u',
    agent_id: 'a',
    task_id: 't',
    autograde_status: 'done',
    autograde_overall_score: 88,
    ...changes,
  });
  const sessions = [
    session('counted', { skipped: false }),
    session('zero', { autograde_overall_score: 0, skipped: null }),
    session('skipped', { skipped: true }),
    session('running', { autograde_status: 'pending' }),
    session('no score', { autograde_overall_score: null }),
    session('no user', { user_id: null }),
    session('no agent', { agent_id: '' }),
  ];
  expect(await read('sessions.json', JSON.stringify(sessions))).toMatchObject({
    episodes: [
      { id: 'counted', agent: 'a', worker: 'u', task: 't', score: 88 },
      { id: 'zero', score: 0 },
    ],
    problems: [],
    unused: [],
    notes: ['Rows left out: 1 skipped, 1 not graded, 1 with no score, 1 with no worker, 1 with no agent.'],
  });
});
