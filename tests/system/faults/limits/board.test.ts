import { CollabSkillClient } from '../../../../src/client/index.ts';
import { episode, MAIN } from '../../../support/service.ts';
import { cappedService, endless, refusesEach } from './capped.ts';
import { letters, MB, names, nested, times } from './inputs.ts';

const service = cappedService();

const main = () => service.operator.board();
const postText = (text) => service.send(service.key, `POST ${MAIN}/episodes`, text);
const postWith = (fields) => main().post(episode('A', 'h', 1, fields));
const boardWith = (parameters) => service.operator.createBoard({ id: 'tuned', parameters });
const keyFor = (vendor, boards) => service.operator.createKey({ role: 'vendor', vendor, boards });
const vendor = async (name, board) =>
  new CollabSkillClient({ url: service.url, key: (await keyFor(name)).key }).board(board);

async function boardOf(id, agents) {
  await service.operator.createBoard({ id });
  await service.operator.board(id).post(names(agents).map((agent) => episode(agent, 'h', 1)));
  return service.operator.board(id);
}

refusesEach([
  ['a body with no end', 413, 'larger than 10 MB', () => postText(endless)],
  ['a full body of tiny episodes', 413, 'at most 10000 episodes', () => postText(`[${'{},'.repeat(3.3 * MB)}{}]`)],
  [
    'a full body of reviews',
    422,
    '10000 items',
    () => main().review({ action: 'accept', episodes: Array(4e6).fill(0) }),
  ],
  ['an id of 9 MB', 422, 'longer than 200 ', () => postWith({ agent: 'é'.repeat(4.5e6) })],
  ['a description of 9 MB', 422, 'longer than 2000 ', () => main().update({ description: letters(9 * MB) })],
  ['metadata of 9 MB', 422, 'larger than 16384 bytes', () => postWith({ metadata: { a: letters(9 * MB) } })],
  [
    'metadata nested a million deep',
    422,
    'nested more than 8 ',
    () => postText(`{"id":"e","agent":"A","worker":"h","score":1,"metadata":{"a":${nested(1e6)}}}`),
  ],
  ['millions of rounds', 422, 'more than 500 rounds', () => postWith({ effort: { utility: Array(3e6).fill(-1) } })],
  ['a page that is too long', 422, 'from 1 to 10000', () => main().episodes({ limit: 10_001 })],
  ['a key for too many boards', 422, '100 items', () => keyFor('wide', names(101))],
  ['a mean out of range', 422, 'from -1000 to 1000', () => boardWith({ mu0: 1001 })],
  ['noise out of range', 422, 'from 0.001 to 1000', () => boardWith({ beta: 0.0009 })],
  ['a k out of range', 422, 'from 0 to 100', () => boardWith({ k: 101 })],
  ['a prior that is too wide', 422, '1000 times beta', () => boardWith({ sigma0: 11, beta: 0.01 })],
  ['too many agents on a board', 422, 'at most 2000 agents', () => boardOf('crowded', 2_001)],
  [
    'too many pairs',
    422,
    'at most 200 agents',
    async () => (await boardOf('paired', 201)).leaderboard({ pairs: true }),
  ],
  [
    'too many agents of one vendor',
    422,
    'at most 200 agents',
    async () => {
      const board = await vendor('prolific');
      for (const agent of names(201)) await board.putAgent(agent);
    },
  ],
  [
    'too many pending episodes',
    409,
    'at most 100000 episodes',
    async () => {
      const board = await vendor('eager');
      await board.putAgent('B');
      for (const size of [...Array(10).fill(10_000), 1]) await board.post(times(size, () => episode('B', 'h', 1)));
    },
  ],
  [
    'costly reads without a pause',
    429,
    '120 refits and exports a minute',
    async () => {
      const visitor = new CollabSkillClient({ url: service.url }).board('paired');
      for (let reads = 0; reads < 1_000; reads++) await (await visitor.exportLedger()).text();
    },
  ],
  [
    'a full batch in which every round is at fault',
    422,
    /^\[0\]\.effort\.utility\.0: must be a number/,
    () => main().post(times(6_000, () => episode('A', 'h', 1, { effort: { utility: Array(500).fill(-1) } }))),
  ],
  // Last, since the refits that were taken go on for a while.
  [
    'refits faster than they are done',
    503,
    '32 of your refits',
    async () => {
      await boardOf('slow', 1_000);
      const board = await vendor('hasty', 'slow');
      await Promise.all(times(100, (at) => board.leaderboard({ from: `${1900 + at}-01-01`, limit: 1 })));
    },
  ],
]);
