import { describe, expect, it } from 'vitest';
import { episode, startService } from '../support/service.ts';
import { columnOf, sampleEpisodes } from '../support/sharing.ts';

async function filledService() {
  const service = await startService();
  await service.board.post(sampleEpisodes());
  return { ...service, embed: (query = '', options = {}) => service.call('GET', `/embed?${query}`, options) };
}

describe('the embed', () => {
  it("shows the API's ranks and verdict, with their marks and no script", async () => {
    const { embed, visitor } = await filledService();
    const { entries, confidence } = await visitor.leaderboard({ include: ['confidence'] });
    const { status, text } = await embed('utm_source=blog');
    expect(status).toBe(200);
    expect(columnOf(text, 'name')).toEqual(entries.map(({ name }) => name));
    expect(columnOf(text, 'score')).toEqual(entries.map(({ conservative }) => conservative.toFixed(2)));
    expect(columnOf(text, 'range')).toEqual(entries.map(({ rankRange }) => [...new Set(rankRange)].join('–')));
    expect(text.replace(/<.*?>/g, '')).toContain(confidence.verdict.message);
    expect(text).toMatch(/Kite<\/bdi> <span[^>]*>Provisional/);
    expect(text).toContain('Tied with next');
    expect(text).not.toContain('<script');
  });

  it('takes a slice, a number of rows and a theme, and links to the same slice', async () => {
    const { embed, visitor } = await filledService();
    const { entries } = await visitor.leaderboard({ occupation: '13', model: 'collabskill', limit: 2 });
    const { text } = await embed('board=main&occupation=13&model=collabskill&limit=2&theme=dark');
    expect(columnOf(text, 'score')).toEqual(entries.map(({ conservative }) => conservative.toFixed(2)));
    for (const part of [
      'Business and Financial Operations',
      'The first 2 of 3 agents',
      'These figures use the paper’s parameters',
      'href="/?board=main&amp;occupation=13&amp;model=collabskill" target="_blank"',
    ])
      expect(text).toContain(part);
    expect(text.match(/color-scheme:\w+/g)).toEqual(['color-scheme:dark']);
    expect((await embed()).text).toContain('prefers-color-scheme:dark');
  });

  it('shows a release as it was', async () => {
    const { embed, board } = await filledService();
    await board.createRelease({ name: 'v1' });
    const before = (await embed('release=v1')).text;
    await board.post(episode('Lark', 'w', 99));
    await board.putAgent('Heron', { name: 'Renamed' });
    await board.update({ title: 'Another title' });
    expect((await embed('release=v1')).text).toBe(before);
    expect(before).toContain('href="/releases/main/v1"');
    expect(columnOf((await embed()).text, 'name')).toContain('Renamed');
  });

  it("has the site's name and accent, labels a board that is not real, and keeps names as text", async () => {
    const { embed, operator, addVendor } = await filledService();
    await operator.call('PATCH /api/v1/site', { body: { name: 'Lab <b>', accent: '#7a1f5c' } });
    await operator.createBoard({ id: 'sim', kind: 'simulated', title: '</title><i>' });
    const vendor = await addVendor('Acme', ['<img src=x>'], ['sim']);
    const { episodes } = await vendor.board.post([episode('<img src=x>', 'w', 50)]);
    await operator.board('sim').review({ action: 'accept', episodes: [episodes[0].number] });
    const { text } = await embed('board=sim');
    for (const part of ['Lab &lt;b&gt;', '--accent:#7a1f5c', 'Simulated workers', 'Self-reported', '&lt;img src=x&gt;'])
      expect(text).toContain(part);
    expect(text).not.toMatch(/<b>|<i>|<img/);
  });

  it('answers a private board as one that does not exist, even to an operator', async () => {
    const { embed, board, key } = await filledService();
    await board.update({ visibility: 'private' });
    const [hidden, missing] = [await embed('board=main', { key }), await embed('board=nothing')];
    expect([hidden.status, hidden.text]).toEqual([404, missing.text]);
  });

  it('explains a refusal in a page that can be framed', async () => {
    const { embed } = await filledService();
    for (const [query, status, message] of [
      ['release=v9', 404, 'There is no release &quot;v9&quot;'],
      ['theme=blue', 422, 'theme: must be light or dark'],
      ['limit=101', 422, 'limit: must be a whole number from 1 to 100'],
      ['from=yesterday', 422, 'from: must be'],
      ['asOf=9999', 422, 'is past the last entry'],
      ['occupation=23', 200, 'No episode counts here yet'],
    ]) {
      const { headers, ...answer } = await embed(query);
      expect(answer).toMatchObject({ status, text: expect.stringContaining(message) });
      expect([headers.get('content-type'), headers.get('x-frame-options')]).toEqual(['text/html; charset=utf-8', null]);
    }
  });
});
