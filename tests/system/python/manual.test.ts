import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { serveForTest } from '../../support/cli.ts';
import { eventually, FINISH, REMOTE_TRIP, say, sit } from '../../support/live.ts';
import { pythonToolsFolder } from '../../support/prerequisites.ts';
import { pythonTool } from '../../support/python.ts';
import { scratchPath } from '../../support/scratch.ts';

const SECTIONS = readFileSync('docs/reference/python.md', 'utf8').split('\n## ');

/** A server, and the manual's code with that server's address in it. */
async function start() {
  const server = await serveForTest(scratchPath('test.db'));
  const cwd = dirname(server.db);
  const codeOf = (heading, language) =>
    SECTIONS.find((section) => section.startsWith(heading))
      .split(`\`\`\`${language}\n`)[1]
      .split('```')[0]
      .replaceAll('http://127.0.0.1:8787', server.url);
  async function python(code, { key = '', args = [] } = {}) {
    const { stdout, ...result } = await pythonTool('python', ['-c', code, ...args], {
      cwd,
      env: { COLLABSKILL_KEY: key },
    });
    expect(result).toEqual({ code: 0, stderr: '' });
    return stdout;
  }
  return { ...server, cwd, codeOf, python };
}

describe.runIf(pythonToolsFolder)('docs/reference/python.md', () => {
  it("posts an episode with a vendor's key, and reads its rank with none", async () => {
    const { client, board, codeOf, python } = await start();
    const { key } = await client.createKey({ role: 'vendor', vendor: 'acme', boards: ['main'] });
    const post = codeOf('Post an episode', 'python');
    expect(await python(post, { key })).toContain("'status': 'pending'");
    expect(await python(post, { key })).toContain("'status': 'duplicate'");

    const [{ number }] = (await board.episodes({ status: 'pending' })).episodes;
    await client.call('POST /api/v1/boards/{board}/episodes/{number}/accept', {
      params: { board: 'main', number },
      body: {},
    });
    expect(await python(codeOf('Read a rank', 'python'))).toMatch(/^1 orca-2 [\d.]+ \[.+, .+\]\n$/);
  });

  it('takes a seat beside a person, and leaves when the session ends', async () => {
    const { client, codeOf, python } = await start();
    const started = await client.live.start(REMOTE_TRIP);
    const playing = python(codeOf('Take a seat', 'python'), { args: [started.agent] });
    const person = sit(started.person);
    const replies = () => person.chat().filter((text) => text.startsWith('I have noted that')).length;

    await Promise.race([playing, eventually(replies).toBe(1)]);
    await person.act(say('Our dog is coming.'));
    await Promise.race([playing, eventually(replies).toBe(2)]);
    const { briefing, view } = await person.client.view();
    expect(view.shared[briefing.editor]).toBe(`- ${briefing.query}\n- Our dog is coming.\n`);
    await person.act(FINISH);
    await playing;
  });

  it('generates a client with every schema, which posts and reads', async () => {
    const { key, cwd, board, codeOf, python } = await start();
    const [program, ...args] = codeOf('A typed client', 'sh').match(/[^\s\\]+/g);
    const { code, stdout, stderr } = await pythonTool(program, args, { cwd });
    const warnings = (stdout + stderr)
      .split('\n')
      .filter((line) => /^(Cannot|Unable|Invalid|Endpoint will not)/.test(line));
    // It has no reader for answers such as SVG and Atom.
    expect([code, warnings.filter((line) => !line.includes('Unsupported content_type'))]).toEqual([0, []]);

    await board.post({ id: 'e1', agent: 'heron-3', worker: 'w18', score: 20, effort: { rounds: 2 } });
    const more = `
from collabskill_client.api.agents import get_agent
from collabskill_client.api.episodes import list_episodes
print(get_agent.sync("main", "orca-2", client=client).neighbours.above)
print(sorted(episode.score for episode in list_episodes.sync("main", client=client).episodes))
print(leaderboard.sync("main", client=client, include="confidence,robustness").robustness.episodes)
print(leaderboard.sync("nowhere", client=client).status)`;
    const printed = await python(codeOf('A typed client', 'python') + more, { key });
    expect(printed.trim().split('\n')).toEqual([
      expect.stringContaining('counted'),
      "[(1, 'orca-2', 1), (2, 'heron-3', 1)]",
      'None',
      '[20, 74]',
      '2',
      '404',
    ]);
  });
});
