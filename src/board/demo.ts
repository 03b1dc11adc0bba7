import { DAY, isoTime } from '../core/time.ts';
import { type Random, randomIndex, randomNormal, seededRandom } from '../rating/random.ts';
import type { Boards } from './boards.ts';
import type { PostedEpisode } from './episodes/episode.ts';
import { SERVICE_ACCESS } from './leaderboard/view.ts';
import { MAIN_BOARD } from './ledger/board.ts';
import { OPERATOR_SOURCE } from './ledger/store.ts';

const DEMO_BOARD = 'demo';
const TITLE = 'Demo board';
const EPISODES = 420;
const FIRST_DAY = Date.UTC(2026, 0, 12);

/** Invented, like everything on this board. */
const AGENTS = [
  { id: 'heron-3', name: 'Heron 3', model: 'heron-large', vendor: 'Saltmarsh Labs', skill: 8, price: 0.9 },
  { id: 'orca-2', name: 'Orca 2', model: 'orca-2-deep', vendor: 'Tidewater', skill: 6.5, price: 1.4 },
  { id: 'marmot', name: 'Marmot', model: 'burrow-70', vendor: 'Alpine Works', skill: 0, price: 0.3 },
  { id: 'kestrel-mini', name: 'Kestrel Mini', model: 'kestrel-8', vendor: 'Saltmarsh Labs', skill: -3, price: 0.1 },
  { id: 'orca-1', name: 'Orca 1', model: 'orca-1', vendor: 'Tidewater', skill: -10, price: 0.7 },
  { id: 'pika-preview', name: 'Pika Preview', model: 'burrow-90', vendor: 'Alpine Works', skill: 5, price: 2.4 },
];

/** By agent: how long its episodes take against the usual, and the tokens that it uses in a minute. */
const PACES: Record<string, [duration: number, tokens: number]> = {
  'heron-3': [1.15, 2_600],
  'orca-2': [0.8, 5_200],
  marmot: [1, 1_900],
  'kestrel-mini': [0.6, 1_100],
  'orca-1': [1.35, 2_300],
  'pika-preview': [0.9, 3_400],
};

const JOBS = [
  { slug: 'audit', occupation: '13-2011.00', sector: '52' },
  { slug: 'software', occupation: '15-1252.00', sector: '51' },
  { slug: 'contract', occupation: '23-1011.00', sector: '54' },
  { slug: 'care-plan', occupation: '29-1141.00', sector: '62' },
  { slug: 'forecast', occupation: '13-2051.00', sector: '52' },
];

export async function isMainEmpty(boards: Boards): Promise<boolean> {
  return (await boards.view(MAIN_BOARD, SERVICE_ACCESS)).ledger.state.rated === 0;
}

/** Gives a new installation something to show. Does nothing once `demo` exists. */
export async function createDemoBoard(boards: Boards): Promise<void> {
  const isNew = await boards.createIfAbsent({
    id: DEMO_BOARD,
    kind: 'demo',
    title: TITLE,
    description: 'Synthetic episodes, to show what a board looks like.',
  });
  if (!isNew) return;

  const { ledger } = await boards.view(DEMO_BOARD, SERVICE_ACCESS);
  for (const { id, name, model, vendor } of AGENTS)
    await ledger.describeAgent(OPERATOR_SOURCE, id, { name, model, vendor });
  await ledger.describeAgent(OPERATOR_SOURCE, 'orca-2', { supersedes: 'orca-1' });
  const { episodes } = await ledger.post({ source: OPERATOR_SOURCE, episodes: syntheticEpisodes(seededRandom(3)) });
  await ledger.revise([
    {
      type: 'void',
      episode: episodes[160].number as number,
      reason: 'Synthetic example: the wrong file was uploaded.',
    },
    {
      type: 'regrade',
      episode: episodes[210].number as number,
      score: 72,
      reason: 'Synthetic example: a criterion was missed.',
    },
  ]);
  const releases = [
    { name: 'v1', asOf: episodes[400].number as number, notes: 'The first release of this **synthetic** board.' },
    {
      name: 'v2',
      asOf: ledger.state.head.sequence,
      notes:
        'Everything here is **synthetic**.\n\n- Pika Preview joins, and is provisional.\n- One episode was voided, and one was regraded.',
    },
  ];
  for (const release of releases) await ledger.release({ ...release, title: TITLE, authors: ['CollabSkill'] });
}

function syntheticEpisodes(random: Random): PostedEpisode[] {
  const workerSkills = Array.from({ length: 90 }, () => 11 * randomNormal(random));
  const tasks = Array.from({ length: 40 }, (_, index) => {
    const { slug, occupation, sector } = JOBS[index % JOBS.length];
    return { tags: { task: `synthetic-${slug}-${index + 1}`, occupation, sector }, ease: 6 * randomNormal(random) };
  });
  const scoreAround = (skill: number): number =>
    Math.round(Math.min(100, Math.max(0, 70 + skill + 11 * randomNormal(random))));

  const teams = Array.from({ length: EPISODES }, (_, index): PostedEpisode => {
    // The last agent arrives late, so that one entry is provisional.
    const agent = AGENTS[randomIndex(random, AGENTS.length - (index < 0.75 * EPISODES ? 1 : 0))];
    const worker = randomIndex(random, workerSkills.length);
    const { tags, ease } = tasks[randomIndex(random, tasks.length)];
    const usualMinutes = Math.round(60 * Math.exp(0.45 * randomNormal(random)));
    const [duration, tokensAMinute] = PACES[agent.id];
    const minutes = Math.round(duration * usualMinutes);
    const score = scoreAround(agent.skill + workerSkills[worker] + ease);
    const utility = syntheticCurve(score, Math.max(0.45, 0.9 - 0.3 * agent.price), 2 + (index % 7));
    return {
      id: `team-${index}`,
      agent: agent.id,
      worker: `worker-${worker}`,
      ...tags,
      score,
      completedAt: isoTime(FIRST_DAY + (index * DAY) / 4),
      effort: {
        rounds: utility.length,
        minutes,
        tokens: tokensAMinute * minutes,
        costUsd: Math.round(agent.price * usualMinutes * (1.2 + random())) / 100,
        utility,
      },
    };
  });
  const baselines = AGENTS.slice(0, 3).flatMap(({ id, skill }) =>
    tasks.map(({ tags, ease }): PostedEpisode => {
      const score = scoreAround(skill + ease - 2);
      return { id: `solo-${id}-${tags.task}`, agent: id, solo: true, ...tags, score, completedAt: isoTime(FIRST_DAY) };
    }),
  );
  return [...baselines, ...teams];
}

/** From a first draft that has `firstShare` of the final score, each round closes half of what is left. */
const syntheticCurve = (score: number, firstShare: number, rounds: number): number[] =>
  Array.from({ length: rounds }, (_, round) =>
    round === rounds - 1 ? score : Math.round(score * (1 - (1 - firstShare) / 2 ** round)),
  );
