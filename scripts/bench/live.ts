import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { CollabSkillClient } from '../../src/client/index.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { withDatabase } from './databases.ts';
import { type Benchmark, median } from './harness.ts';
import { CLI, here, run, serving, withServer } from './processes.ts';

const SESSIONS = 200;
const ROUNDS = 5;
const ROUND_MS = 8000;
/** The mean time between a seat's messages. People and models are far slower. */
const GAP_MS = 2000;
const TARGET = 3;

/** A session's address, and the tokens of its two seats. */
type Table = { url: string; tokens: string[] };

const agent = new Agent({ keepAlive: true });

async function ask(url: string, token: string, body?: object): Promise<IncomingMessage> {
  const sent = request(url, { agent, method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${token}` } });
  const [response] = await once(sent.end(JSON.stringify(body)), 'response');
  if (response.statusCode !== 200) throw new Error(`${url}: ${await text(response)}`);
  return response;
}

/** Opens every seat's stream. Each call of the result plays a round, and gives the delays until the teammate received each message. */
async function seatEveryone(tables: Table[]): Promise<() => Promise<number[]>> {
  let delays: number[] = [];
  for (const { url, tokens } of tables)
    for (const [seat, token] of tokens.entries()) {
      const onEvent = ({ data }: { data: string }): void => {
        const [, from, at] = /Seat (\d) at ([\d.]+)/.exec(data) ?? [];
        if (at && Number(from) !== seat) delays.push(performance.now() - Number(at));
      };
      const stream = await ask(`${url}/events`, token);
      stream
        .setEncoding('utf8')
        .on('data', createParser({ onEvent }).feed)
        .on('error', () => {});
    }

  return async () => {
    let sent = 0;
    delays = [];
    const talk = async (url: string, token: string, seat: number, random: () => number): Promise<void> => {
      const start = performance.now();
      for (let due = random() * GAP_MS; due < ROUND_MS; due += 2 * GAP_MS * random()) {
        await pause(Math.max(0, start + due - performance.now()));
        const action = { type: 'message', text: `Seat ${seat} at ${performance.now()} ${'word '.repeat(30)}` };
        sent++;
        await text(await ask(`${url}/actions`, token, { action, seen: 0 }));
      }
    };
    await Promise.all(
      tables.flatMap(({ url, tokens }, at) =>
        tokens.map((token, seat) => talk(url, token, seat, seededRandom(2 * at + seat))),
      ),
    );
    await pause(500);
    if (delays.length !== sent) throw new Error(`Of ${sent} messages, ${delays.length} arrived.`);
    return delays;
  };
}

const percentile = (delays: number[], share: number): number =>
  delays.toSorted((a, b) => a - b)[Math.floor(share * delays.length)];

/** The service as `serve` runs it, which stores each event before it shows it, beside a relay that stores nothing. */
export const live: Benchmark = () =>
  withDatabase('sqlite', async (db) => {
    const key = (await run(process.execPath, CLI, 'keys', 'create', '--role', 'operator', '--db', db)).trim();
    return withServer([here('peers/bare-stream.mjs')], (bare) =>
      withServer(serving(db), async ({ url, peakMegabytes }) => {
        const client = new CollabSkillClient({ url, key });
        const tables: Table[] = [];
        while (tables.length < SESSIONS) {
          const { id, ...links } = await client.live.start({
            task: 'travel-planning',
            case: 0,
            agent: 'bench',
            remote: true,
          });
          const tokens = Object.values(links).map((link) => link.replace(/.*=/, ''));
          tables.push({ url: `${url}/api/v1/live/sessions/${id}`, tokens });
        }
        const playOurs = await seatEveryone(tables);
        const playBare = await seatEveryone(tables.map(({ tokens }, at) => ({ url: `${bare.url}/${at}`, tokens })));

        const rounds: Record<'ours' | 'bare', number[]>[] = [];
        while (rounds.length <= ROUNDS) rounds.push({ ours: await playOurs(), bare: await playBare() });
        agent.destroy();
        // The first round warms both up.
        const typical = (side: 'ours' | 'bare', share: number): number =>
          median(rounds.slice(1).map((round) => percentile(round[side], share)));
        const figures = (side: 'ours' | 'bare'): string =>
          `${typical(side, 0.99).toFixed(1)} ms (median ${typical(side, 0.5).toFixed(1)})`;
        const ratio = typical('ours', 0.99) / typical('bare', 0.99);
        return [
          {
            name: `action to notification, p99 of ${SESSIONS} sessions`,
            ours: `${figures('ours')}, ${Math.round(peakMegabytes())} MB`,
            peer: `bare Hono stream ${figures('bare')}`,
            result: `${ratio.toFixed(1)}× the delay`,
            target: `${TARGET}×`,
            met: ratio <= TARGET,
          },
        ];
      }),
    );
  });
