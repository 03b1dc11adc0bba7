import fc from 'fast-check';
import { expect, it } from 'vitest';
import { eventsOfCogym } from '../../src/evaluation/folders/cogym-events.ts';
import { readRecords } from '../../src/evaluation/folders/log-file.ts';
import { formatAction } from '../../src/gym/runtime/action-string.ts';
import { replay } from '../../src/gym/runtime/replay.ts';
import { openSession } from '../support/gym.ts';
import { awkward, holds, holdsFor, madeOf, spoilt } from '../support/properties.ts';
import { cogymLog, cogymRun, jsonLines, roundsOf, says, searches, summaryOf, writes } from '../support/runs.ts';
import { scratchFile } from '../support/scratch.ts';

it("Co-Gym's lines give back each action as written, and the editor as it stood", () => {
  const step = fc
    .tuple(
      fc.constantFrom(says, writes, searches),
      fc.constantFrom('agent', 'user'),
      fc.oneof(awkward, madeOf([', b=', '(', ')', 'FINISH()', '\\n'])),
    )
    .map(([act, role, text]) => act(role, text));
  holds(fc.array(step), (steps) => {
    const log = eventsOfCogym(cogymLog(steps), 'numbers', []);
    expect(log[0]).toMatchObject({ description: 'Write a number.', query: 'Please.' });
    expect(log.slice(1).map(({ member, action }) => [member, formatAction(action)])).toEqual(
      steps.map(({ role, action }) => [role, action]),
    );
    expect(Array.from(replay(log), ({ state }) => state.shared.number_editor)).toEqual(
      cogymLog(steps).map(({ current_observation }) => current_observation.public.number_editor),
    );
  });
});

it('a log that is cut at any byte gives the records before the cut', () =>
  holdsFor(100, fc.array(fc.record({ text: awkward }), { minLength: 1 }), fc.nat(), (records, cut) => {
    const last = Buffer.from(JSON.stringify({ text: 'é😀' }));
    const bytes = Buffer.concat([Buffer.from(jsonLines(records)), last.subarray(0, cut % last.length)]);
    expect(readRecords(scratchFile('log.jsonl', bytes))).toEqual(records);
  }));

const steps = roundsOf(0.2, 0.6);

/** The first session is sound, and the second has these files. */
async function accountsForBoth(own) {
  const { sessions, counts } = await summaryOf(cogymRun([steps, { steps, ...own }]));
  expect(sessions + counts.broken + counts.unfinished).toBe(2);
}

it("a session of Co-Gym's is evaluated or named, however its files are damaged", () => {
  const files = {
    log: cogymLog(steps),
    'task_performance.json': { outcome: '0.6', task_completion: 1, performance_rating: 0.6 },
    'ratings.json': { outcomeRating: 4 },
    'agent/info.json': { lm: 'm', token_usage: { prompt_tokens: 1, completion_tokens: 1 } },
  };
  return holdsFor(100, spoilt(files), ({ log, ...own }) =>
    accountsForBoth({ ...own, 'event_log.jsonl': jsonLines([log].flat()) }),
  );
});

it('a session of ours is evaluated or named, however its log is damaged', async () => {
  const { act, events } = await openSession();
  await act('agent', 'EDITOR_UPDATE(text=1)');
  await act('user', 'SEND_TEAMMATE_MESSAGE(message=More.)');
  await act('agent', 'ADD(item=a)');
  await act('user', 'FINISH()');
  const result = { score: { status: 'scored', performance: 1 } };
  await holdsFor(150, spoilt(JSON.parse(JSON.stringify(events))), (log) =>
    accountsForBoth({ 'event_log.jsonl': jsonLines(log), 'session.json': result }),
  );
});

it('damaged stored scores cost no session', () => {
  const files = {
    'agent_progress_eval.json': {
      env_numbers_1: [{ performance_rating: 0.2 }, { performance_rating: 0.6, evaluation: {} }],
    },
    'likert_score.json': { env_numbers_1: [{ rating: 3, explanation: 'So.' }] },
  };
  return holdsFor(40, spoilt(files), async (damaged) => {
    expect(await summaryOf(cogymRun([steps, steps], { files: damaged }))).toMatchObject({
      sessions: 2,
      counts: { broken: 0 },
    });
  });
});
