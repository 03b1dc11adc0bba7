import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { systemClock } from '../../src/gym/runtime/clock.ts';
import type { Environment } from '../../src/gym/runtime/environment.ts';
import type { Member } from '../../src/gym/runtime/member.ts';
import { runSession } from '../../src/gym/runtime/session.ts';
import { defineAction } from '../../src/gym/runtime/workspace.ts';
import { SessionFiles } from '../../src/gym/simulation/session-files.ts';
import { type Asked, startModelServer } from '../model-server.ts';
import { type Benchmark, type Comparison, dataFolder, median, withScratch } from './harness.ts';
import { CLI, run } from './processes.ts';

const [CONCURRENCY, LATENCY_MS] = [16, 200];

export const gym: Benchmark = () =>
  withScratch(async (scratch) => [await batch(scratch), ...(await longSessions(scratch))]);

/** Seven steps of two calls each: five searches, a draft, and the finish. */
function answerTo({ fields, prompt }: Asked): object {
  if (fields.includes('change')) return { change: 'add', id: 'note', note: 'Something worth keeping.' };
  const [, origin, city, date] = /trip from (.+?) to (.+?) starting on ([\d-]+)/.exec(prompt) ?? [];
  const script = [
    `CITY_SEARCH(state=${city})`,
    `FLIGHT_SEARCH(origin=${origin}, destination=${city}, date=${date})`,
    ...['ACCOMMODATION', 'RESTAURANT', 'ATTRACTION'].map((kind) => `${kind}_SEARCH(city=${origin})`),
    `EDITOR_UPDATE(text=Day 1:\nCurrent City: from ${origin} to ${city})`,
    'FINISH()',
  ];
  return { justification: '', action: script[100 - Number(/Steps left\n(\d+)/.exec(prompt)?.[1])] };
}

/** The whole command, start-up included, beside bare `fetch` sending the same requests in the same order. */
async function batch(scratch: string): Promise<Comparison> {
  const data = join(dataFolder(), 'travelplanner');
  const server = await startModelServer((asked) => sleep(LATENCY_MS, { answer: answerTo(asked) }));
  try {
    const args = [
      [CLI, 'simulate', 'travel-planning', '--agent', 'autonomous', '--out', join(scratch, 'run'), '--json'],
      ['--cases', join(data, 'cases/validation_with_hidden_profile.csv'), '--data', data],
      ['--model', 'compatible/fixed', '--base-url', `${server.url}/v1`, '--concurrency', String(CONCURRENCY)],
    ];
    const start = performance.now();
    const { sessions } = JSON.parse(await run(process.execPath, ...args.flat()));
    const ours = (performance.now() - start) / 1000;

    const bodies = server.asked.map(({ body }) => JSON.stringify(body));
    const each = bodies.length / sessions.length;
    const peerStart = performance.now();
    await pLimit(CONCURRENCY).map(sessions, async (_, session) => {
      for (const body of bodies.slice(session * each, (session + 1) * each))
        await (await fetch(`${server.url}/v1/chat/completions`, { method: 'POST', body })).json();
    });
    const peer = (performance.now() - peerStart) / 1000;
    return {
      name: `${sessions.length} sessions, ${bodies.length} calls of ${LATENCY_MS} ms, ${CONCURRENCY} at a time`,
      ours: `${ours.toFixed(1)} s`,
      peer: `the calls alone ${peer.toFixed(1)} s`,
      result: `${(ours / peer).toFixed(2)}×`,
      target: '≤ 1.2×',
      met: ours / peer <= 1.2,
    };
  } finally {
    server.close();
  }
}

const growing: Environment = {
  name: 'growing',
  version: 1,
  cases: [{}],
  editor: 'draft',
  open: () => ({
    description: 'Keep busy.',
    query: 'Go on.',
    shared: { draft: '', cells: [] },
    private: { window: '' },
    sharedActions: {
      ADD: defineAction({
        description: 'Add.',
        parameters: { text: 'text' },
        run: ({ text }) => ({ append: { cells: [text] } }),
      }),
    },
    privateActions: {
      FIND: defineAction({
        description: 'Find.',
        parameters: { text: 'text' },
        run: ({ text }) => ({ set: { window: text } }),
      }),
    },
  }),
  score: () => ({ status: 'undelivered' }),
};

interface Cost {
  microseconds: number;
  bytes: number;
}

/** Messages, searches, edits and a growing notebook in equal parts, logged to a file, with a teammate who listens. */
async function costPerEvent(events: number, folder: string): Promise<Cost> {
  const text = 'A line of some two hundred characters. '.repeat(5);
  const actions = ['SEND_TEAMMATE_MESSAGE(message', 'FIND(text', 'EDITOR_UPDATE(text', 'ADD(text'].map(
    (call) => `${call}=${text})`,
  );
  const busy: Member = {
    async play({ submit }) {
      for (let step = 0; step < events; step++) await submit(actions[step % actions.length]);
    },
  };
  const listening: Member = {
    async play({ notifications }) {
      for await (const _ of notifications);
    },
  };
  const { sink, close } = new SessionFiles(folder).openLog('compact', growing);
  const start = performance.now();
  await runSession({
    environment: growing,
    workspace: await growing.open({}, { random: Math.random }),
    team: [
      { name: 'agent', kind: 'agent', label: 'busy', member: busy },
      { name: 'user', kind: 'user', label: 'listening', member: listening },
    ],
    rules: { maxSteps: events, deadlineMs: 600_000, idleMs: 1000, turnTaking: false },
    clock: systemClock,
    sink,
  });
  const microseconds = (1000 * (performance.now() - start)) / events;
  close();
  return { microseconds, bytes: statSync(join(folder, 'event_log.jsonl')).size / events };
}

/** The mean over 10,000 events in sessions of this length. A median of short sessions would leave out their pauses. */
async function meanCost(length: number, scratch: string): Promise<Cost> {
  const sessions = 10_000 / length;
  const mean = { microseconds: 0, bytes: 0 };
  for (let session = 0; session < sessions; session++) {
    const { microseconds, bytes } = await costPerEvent(length, mkdtempSync(join(scratch, 'session-')));
    mean.microseconds += microseconds / sessions;
    mean.bytes += bytes / sessions;
  }
  return mean;
}

async function longSessions(scratch: string): Promise<Comparison[]> {
  const [long, short]: Cost[][] = [[], []];
  // Taking turns exposes both lengths to the same changes in the machine's load.
  for (let round = 0; round < 7; round++) {
    long.push(await meanCost(10_000, scratch));
    short.push(await meanCost(100, scratch));
  }
  return (['microseconds', 'bytes'] as const).map((unit) => {
    const [ours, peer] = [long, short].map((costs) => median(costs.map((cost) => cost[unit])));
    return {
      name: `${unit} per event, 10,000 events`,
      ours: ours.toFixed(0),
      peer: `at 100 events ${peer.toFixed(0)}`,
      result: `${(ours / peer).toFixed(2)}×`,
      target: '≤ 1.25×',
      met: ours / peer <= 1.25,
    };
  });
}
