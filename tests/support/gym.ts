import { readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { startModelServer } from '../../scripts/model-server.ts';
import { runSession } from '../../src/gym/runtime/session.ts';
import { loadTravelCases } from '../../tasks/travel-planning/data/cases.ts';
import { loadTravelDatabase } from '../../tasks/travel-planning/data/load-database.ts';

export const TRAVEL_SAMPLES = 'tasks/travel-planning/samples';

export const travelSamples = () => ({
  cases: loadTravelCases(`${TRAVEL_SAMPLES}/cases.csv`),
  database: loadTravelDatabase(TRAVEL_SAMPLES),
});

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export const readLines = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export async function modelServer(respond) {
  const server = await startModelServer(respond);
  onTestFinished(server.close);
  return server;
}

/** A model in process, which answers by the purpose of the call. */
export function fakeModel(answers) {
  const asked = [];
  const ask = async (question) => {
    asked.push(question);
    return question.schema.parse(await answers[question.purpose](question));
  };
  return { id: 'fake/model', asked, ask };
}

/** Time passes only when a test says so. */
export function manualClock() {
  let now = 0;
  const timers = new Set();
  return {
    now: () => now,
    after(ms, run) {
      const timer = { at: now + ms, run };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async advance(ms) {
      now += ms;
      for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) timer.run();
      await nextTurn();
    },
  };
}

export const IDLE_MS = 60_000;

export const notes = {
  name: 'notes',
  version: 1,
  cases: [{}],
  editor: 'draft',
  open: () => ({
    description: 'Write a note.',
    query: 'Please write.',
    hidden: ['a secret wish'],
    shared: { draft: '', list: [] },
    private: { window: '' },
    privateActions: {
      LOOK: {
        description: 'Look.',
        parameters: { word: 'text' },
        run({ word }) {
          if (word.startsWith('bad')) throw new Error(`No ${word}.`);
          return { set: { window: word } };
        },
      },
    },
    sharedActions: {
      ADD: { description: 'Add.', parameters: { item: 'text' }, run: ({ item }) => ({ append: { list: [item] } }) },
    },
  }),
  score: (_, { draft }) => ({ status: 'scored', performance: Math.min(draft.length / 10, 1) }),
};

/**
 * A running session. A member given as null is played by the test, through `act`, and what it is notified of
 * collects in `heard`. A name that contains "user" is a user's.
 */
export async function openSession({ members = { agent: null, user: null }, environment = notes, ...options } = {}) {
  const { item = environment.cases[0], model, sharedActions, rules, signal } = options;
  const [clock, events, seats, heard] = [manualClock(), [], {}, {}];
  const puppet = (name) => ({
    async play(seat) {
      [seats[name], heard[name]] = [seat, []];
      for await (const notification of seat.notifications) heard[name].push(notification);
    },
  });
  const workspace = await environment.open(item, { random: () => 0.5, model });
  const result = runSession({
    environment,
    workspace: { ...workspace, sharedActions: { ...workspace.sharedActions, ...sharedActions } },
    team: Object.entries(members).map(([name, member]) => ({
      name,
      kind: name.includes('user') ? 'user' : 'agent',
      label: 'test',
      member: member ?? puppet(name),
    })),
    rules: { maxSteps: 100, deadlineMs: 1e9, idleMs: IDLE_MS, turnTaking: false, ...rules },
    clock,
    sink: (event) => events.push(event),
    signal,
  });
  await nextTurn();

  async function whoHears(happening) {
    const before = Object.entries(heard).map(([name, { length }]) => [name, length]);
    const receipt = await happening();
    await nextTurn();
    return {
      ...receipt,
      notified: before.filter(([name, length]) => heard[name].length > length).map(([name]) => name),
    };
  }
  return {
    result,
    events,
    seats,
    heard,
    clock,
    act: (name, action) => whoHears(() => seats[name].submit(action)),
    idle: () => whoHears(() => clock.advance(IDLE_MS)),
  };
}
