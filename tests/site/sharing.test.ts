import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { FONT_FILES, NEUTRAL_COLORS } from '../../src/http/sharing/styles.ts';
import { SvgText } from '../../src/http/sharing/svg-text.ts';
import { serveForTest } from '../support/cli.ts';
import { scratchPath } from '../support/scratch.ts';
import { episode } from '../support/service.ts';
import { expectOnlyEmbedFramable, pictureOf, sampleEpisodes } from '../support/sharing.ts';

it('draws two long names differently when only their versions differ', () => {
  const text = new SvgText(FONT_FILES.map((name) => readFileSync(`dist/site/assets/${name}`)));
  const style = { size: 28, weight: 'bold', color: '#000', maxWidth: 400 };
  const [older, newer] = [3, 4].map((version) =>
    text.line(`Meridian Workspace Assistant Enterprise ${version}`, style),
  );
  expect(older.at(0, 0)).not.toBe(newer.at(0, 0));
  expect(older.width).toBeLessThanOrEqual(400);
});

it('lets other sites frame the embed, and nothing else', async () => {
  await expectOnlyEmbedFramable((await serveForTest(scratchPath('site.db'), { demo: true })).url);
});

it("draws on the server in the site's own colours", () => {
  const sheets = readFileSync('leaderboard-ui/src/styles/theme.css', 'utf8').split('prefers-color-scheme: dark');
  for (const [at, theme] of ['light', 'dark'].entries())
    for (const [name, color] of Object.entries(NEUTRAL_COLORS[theme]))
      expect(sheets[at]).toContain(`--${name}: ${color};`);
});

describe("a link preview's picture", () => {
  it('has a bar for each leader in the accent, follows the board, and is never of a private one', async () => {
    const { url, client, board } = await serveForTest(scratchPath('site.db'));
    await client.call('PATCH /api/v1/site', { body: { accent: '#7a1f5c' } });
    await board.post(sampleEpisodes());
    await board.createRelease({ name: 'v1' });
    const [picture, released] = [await pictureOf(url), await pictureOf(`${url}/releases/main/v1`)];
    expect(picture).toMatchObject({
      shape: ['png', 1200, 630],
      card: 'summary_large_image',
      alt: expect.stringContaining('Human–agent teams'),
    });

    // The lengths of the bars, through the middle of each, are in proportion to the scores.
    const { entries } = await board.leaderboard();
    const rows = picture.pixelsByRow('#7a1f5c');
    const lengths = entries.map((_, place) => rows[253 + 70 * place]);
    for (const [place, { conservative }] of entries.entries())
      expect(lengths[place] / lengths[0]).toBeCloseTo(conservative / entries[0].conservative, 1);

    await board.post(episode('Lark', 'w', 99));
    const later = await pictureOf(url);
    expect([later.address === picture.address, later.bytes.equals(picture.bytes)]).toEqual([false, false]);
    expect((await pictureOf(`${url}/releases/main/v1`)).bytes.equals(released.bytes)).toBe(true);
    expect((await pictureOf(`${url}/?occupation=13`)).bytes.equals(later.bytes)).toBe(false);
    expect(await pictureOf(`${url}/study`)).toBeUndefined();

    // Chat apps keep a picture by its address.
    await client.updateSite({ name: 'Another lab' });
    expect((await pictureOf(`${url}/releases/main/v1`)).address).not.toBe(released.address);

    await board.update({ visibility: 'private' });
    expect(await pictureOf(`${url}/?board=main`)).toBeUndefined();
    expect((await fetch(later.address)).status).toBe(404);
  });

  const text = new SvgText(FONT_FILES.map((name) => readFileSync(`dist/site/assets/${name}`)));
  const style = { size: 28, weight: 'bold', color: '#000' };

  it('cuts a long name short', () => {
    const { width } = text.line('W'.repeat(200), { ...style, maxWidth: 400 });
    expect([width > 370, width <= 400]).toEqual([true, true]);
  });

  it.each([
    ['Łukasz Nguyễn', 'Łukasz Nguyễn'],
    ['Цапля Ερωδιός', 'Цапля Ερωδιός'],
    ['Heron 🚀', 'Heron 🚀'],
    ['苍鹭 2', 'heron-2'],
    ['🚀', 'heron-2'],
  ])('draws the name %s as %s', (name, drawn) => {
    expect(text.firstReadable(name, 'heron-2')).toBe(drawn);
  });
});
