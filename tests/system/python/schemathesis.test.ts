import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, it } from 'vitest';
import { EXTRAS } from '../../../src/board/leaderboard/answers/leaderboard.ts';
import { WorkerClient } from '../../../src/client/worker-client.ts';
import { serveForTest } from '../../support/cli.ts';
import { FINISH, REMOTE_TRIP, sit } from '../../support/live.ts';
import { pythonToolsFolder } from '../../support/prerequisites.ts';
import { pythonTool } from '../../support/python.ts';
import { scratchPath } from '../../support/scratch.ts';
import { ACCOUNTANT, definitionOf, handIn, taskOf, tokenIn } from '../../support/study.ts';

const { COLLABSKILL_TEST_FUZZ_EXAMPLES: wanted } = process.env;
const EXAMPLES = Number(wanted ?? 5);
/** A longer search also tries the edges of every field, which takes minutes. */
const PHASES = wanted ? 'coverage,fuzzing' : 'fuzzing';
const SETTINGS = {
  seed: 1,
  'suppress-health-check': ['all'],
  warnings: false,
  'max-redirects': 0,
  'request-timeout': 120,
  generation: { 'max-examples': EXAMPLES, 'no-shrink': true, database: 'none', 'with-security-parameters': false },
  // A 503 is a refusal that the document describes, as when no judge is set up.
  checks: { not_a_server_error: { 'expected-statuses': ['2xx', '3xx', '4xx', '503'] } },
};
const CHECKS = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';
const AGENTS = ['orca', 'heron', 'marmot'];

/** Something of each kind, so that requests get past 401 and 404. */
async function fill({ url, key, client, board }) {
  await board.post(
    Array.from({ length: 36 }, (_, at) => ({
      id: `e${at}`,
      agent: AGENTS[at % 3],
      ...(at < 32 ? { worker: `w${at % 8}` } : { solo: true }),
      task: `t${at % 5}`,
      score: (at * 37) % 100,
      occupation: ACCOUNTANT,
      ...(at % 3 > 0 && { effort: { rounds: 2, minutes: at, utility: [10, (at * 37) % 100] } }),
    })),
  );
  await board.putAgent('unrated');
  for (const id of ['t1', 't2', 't3']) await client.taskBank.putTask(id, taskOf());
  await client.studies.create(definitionOf());
  const study = client.studies.study('pilot');
  const [invited, spare] = await study.invite(['ann', 'bob']);
  const worker = new WorkerClient({ url, key: tokenIn(invited.link) });
  await worker.consent('1');
  await worker.chooseOccupation(ACCOUNTANT);
  await handIn(worker);

  const [playing, ended] = [await client.live.start(REMOTE_TRIP), await client.live.start(REMOTE_TRIP)];
  await sit(ended.person).act(FINISH);
  const vendor = await client.createKey({ role: 'vendor', vendor: 'acme', boards: ['main'] });
  const spareKey = await client.createKey({ role: 'operator' });
  const { submissions } = await client.call('GET /api/v1/studies/{study}/submissions', { params: { study: 'pilot' } });
  return {
    playing,
    ended,
    spareKey,
    tokens: { operator: key, vendor: vendor.key, worker: tokenIn(invited.link), seat: tokenIn(playing.person) },
    // A path's parameter is named by the part before it.
    known: {
      boards: ['main'],
      agents: [...AGENTS, 'unrated'],
      episodes: [5, 6, 7, 8],
      tasks: ['t1', 't2'],
      studies: ['pilot'],
      workers: [spare.id],
      submissions: submissions.map(({ id }) => id),
      sessions: [playing.id],
      occupations: [ACCOUNTANT],
    },
  };
}

/** Each operation of the document gets its role's token, and mostly values that exist. */
function configOf({ paths }, { playing, ended, spareKey, tokens, known }, isPublicWithKey) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId, responses, 'x-role': role }]) => {
      const parameters = Object.fromEntries(
        [...path.matchAll(/([\w-]+)\/\{(\w+)\}/g)]
          .filter(([, kind, name]) => kind in known && name !== 'position')
          .map(([, kind, name]) => [`path.${name}`, { dictionary: kind, probability: 0.9 }]),
      );
      let token = role === 'public' && !isPublicWithKey ? undefined : (tokens[role] ?? tokens.operator);
      if (isPublicWithKey && operationId === 'leaderboard') parameters['query.include'] = EXTRAS.join();
      if (isPublicWithKey && operationId === 'getAgent') parameters['query.include'] = 'pending';
      if (operationId === 'compare') Object.assign(parameters, { 'query.a': AGENTS[0], 'query.b': AGENTS[1] });
      // The run must not lock itself out, nor wait on a stream that never ends.
      if (operationId === 'revokeKey') parameters['path.id'] = spareKey.id;
      const isStream = 'text/event-stream' in responses[200].content;
      if (path.includes('{session}') && (isStream || method === 'delete')) parameters['path.session'] = ended.id;
      else if (path.includes('{session}') && role === 'seat') parameters['path.session'] = playing.id;
      if (isStream && role === 'seat') token = tokenIn(ended.person);
      return {
        'include-operation-id': operationId,
        parameters,
        headers: { Authorization: token ? `Bearer ${token}` : '' },
      };
    }),
  );
  return {
    ...SETTINGS,
    dictionaries: Object.fromEntries(Object.entries(known).map(([kind, values]) => [kind, { values }])),
    operations,
  };
}

it.runIf(pythonToolsFolder)(
  'Schemathesis finds no 500, and no answer that breaks the OpenAPI document',
  async () => {
    const server = await serveForTest(scratchPath('test.db'));
    const { url, client } = server;
    const cwd = dirname(server.db);
    const location = `${url}/api/v1/openapi.json`;
    const document = await (await fetch(location)).json();
    const stored = await fill(server);

    async function fuzz(config, ...filters) {
      writeFileSync(join(cwd, 'schemathesis.toml'), stringify(config));
      const args = ['run', location, '--url', url, '--phases', PHASES, '--checks', CHECKS, ...filters];
      const { code, stdout, stderr } = await pythonTool('schemathesis', args, { cwd });
      const causes = server.log().match(/.*"msg":"failed".*/g) ?? [];
      expect(code, [stdout, stderr, ...causes].join('\n')).toBe(0);
    }
    // A key adds fields to public answers.
    await fuzz(configOf(document, stored, true), '--include-by', '/x-role == "public"');
    const config = configOf(document, stored, false);
    await fuzz(config);

    // A run that was refused everywhere would pass too.
    const metrics = await (await client.send('GET /metrics')).text();
    const routesWith = (status) =>
      new Set([...metrics.matchAll(new RegExp(`route="(\\w+)",status="${status}`, 'g'))].map(([, name]) => name));
    const [tried, answered] = [routesWith(''), routesWith('2')];
    const operations = config.operations.map((operation) => operation['include-operation-id']);
    expect(operations.filter((name) => !tried.has(name))).toEqual([]);
    expect([...answered]).toEqual(
      expect.arrayContaining(['leaderboard', 'compare', 'getAgent', 'listEpisodes', 'getSeatView']),
    );
    expect(answered.size).toBeGreaterThan(50);
  },
  EXAMPLES * 180_000,
);
