import { createHash } from 'node:crypto';
import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { columnOf, sampleEpisodes } from '../support/sharing.ts';
import { textbookFilter } from '../support/textbook.ts';

async function download({ app, key }, name = 'v1') {
  const response = await app.request(`${MAIN}/releases/${name}/site.zip`, {
    headers: { authorization: `Bearer ${key}` },
  });
  const zip = new Uint8Array(await response.arrayBuffer());
  const files = Object.entries(unzipSync(zip)).map(([path, bytes]) => [
    path.replace(`main-${name}/`, ''),
    strFromU8(bytes),
  ]);
  return { zip, files: Object.fromEntries(files) };
}

const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

describe("a release's static site", () => {
  it("has the release's ranks and episodes, and the ledger up to its entry", async () => {
    const service = await startService();
    const { board } = service;
    const episodes = sampleEpisodes();
    await board.update({ model: 'collabskill', reason: 'To compare with the paper' });
    await board.post(episodes);
    const release = await board.createRelease({ name: 'v1' });
    await board.post(episode('Lark', 'w', 99));

    const { files } = await download(service);
    const { agents } = textbookFilter(episodes);
    const rows = rowsOf(files['leaderboard.csv']);
    expect(rows).toHaveLength(4);
    for (const { id, mu } of rows) expect(Number(mu)).toBeCloseTo(agents[id].mu, 6);
    expect(columnOf(files['index.html'], 'mu')).toEqual(
      rows.map(({ id }) => agents[id].mu.toFixed(2).replace('-', '−')),
    );
    expect(rowsOf(files['episodes.csv']).map(({ score }) => Number(score))).toEqual(episodes.map(({ score }) => score));
    const last = files['ledger.jsonl'].trimEnd().split('\n').at(-1);
    expect(createHash('sha256').update(last).digest('hex')).toBe(release.entry.hash);
    expect(await (await board.releaseFile('v1', 'ledger.jsonl')).text()).toBe(files['ledger.jsonl']);
  });

  it("holds nothing private, even for an operator, and keeps users' text as text", async () => {
    const service = await startService();
    const { board } = service;
    await board.post(sampleEpisodes());
    await board.putAgent('Heron', { name: '=HYPERLINK("x")<script>' });
    await board.createRelease({
      name: 'v1',
      notes: '**Bold** <script>alert(1)</script> ![plot](https://example.org/a.png)',
    });
    const { files } = await download(service);
    expect(Object.values(files).join()).not.toContain('private-');
    expect(rowsOf(files['leaderboard.csv'])[0].name).toBe(`'=HYPERLINK("x")<script>`);
    expect(files['index.html']).toContain('<strong>Bold</strong>');
    expect(files['index.html']).not.toMatch(/<script|<img/);
  });

  it('is the same byte for byte, whatever happens to the board later', async () => {
    const service = await startService();
    const { board, operator, clock } = service;
    await board.post(sampleEpisodes());
    await board.createRelease({ name: 'v0', asOf: 50 });
    await board.createRelease({ name: 'v1', notes: 'The second.' });
    const before = await download(service);
    expect(before.files['index.html']).toContain('Since release v0: 50 episodes added');

    clock.time += 40 * 86_400_000;
    await board.post(episode('Lark', 'w', 99));
    await board.void(2, 'Copied');
    await board.regrade(3, 1, 'Appeal');
    await operator.call('POST /api/v1/erasures', { body: { id: 'private-worker-1' } });
    await board.putAgent('Heron', { name: 'Renamed' });
    await board.retireAgent('Kite', 'Replaced');
    await board.update({ title: 'Another title', parameters: { k: 2 }, reason: 'Fairer' });
    await operator.call('PATCH /api/v1/site', { body: { name: 'Another lab' } });
    await board.createRelease({ name: 'v0.5', asOf: 70 });
    await service.stop();

    const restarted = await startService({ db: service.db });
    expect(await download(restarted)).toEqual(before);
  });

  it('refuses an unknown release or file', async () => {
    const { board } = await startService();
    expect((await refusalOf(board.releaseFile('v1', 'index.html'))).status).toBe(404);
    expect((await refusalOf(board.releaseFile('v1', 'other.html'))).status).toBe(422);
  });
});
