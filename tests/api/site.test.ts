import { createHash } from 'node:crypto';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';

const SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4" cx="4" cy="4"/></svg>';
const ILLUSTRATOR_SVG = `\uFEFF<?xml version="1.0" encoding="utf-8"?>\r
<!-- Generator: Adobe Illustrator -->\r
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [\r
\t<!ENTITY ns_svg "http://www.w3.org/2000/svg">\r
]>\r
<svg xmlns="&ns_svg;" width="9" height="9"><style><![CDATA[a > b {}]]></style></svg>\r\n`;

const base64 = (content) => Buffer.from(content).toString('base64');
const bitmap = (format) =>
  sharp({ create: { width: 8, height: 8, channels: 3, background: 'teal' } })
    .toFormat(format)
    .toBuffer();

describe('the settings', () => {
  it('change one at a time, outlast a restart, and each goes back to its default', async () => {
    const first = await startService();
    const defaults = await first.clientWith().site();
    expect(defaults).toMatchObject({ name: 'CollabSkill', logo: null, accent: '#2457c5', showPaperResults: false });
    const set = {
      name: 'Heron Lab',
      logoTheme: 'dark',
      showName: false,
      accent: '#0a7d5a',
      introduction: 'One',
      method: 'Two',
      rules: 'Three',
      contact: 'Four',
      showPaperResults: true,
    };
    await Promise.all(
      Object.entries({ ...set, logo: base64(SVG) }).map(([field, value]) =>
        first.operator.updateSite({ [field]: value }),
      ),
    );
    await first.stop();

    const { operator, clientWith } = await startService({ db: first.db });
    expect(await clientWith().site()).toMatchObject({ ...set, logo: { type: 'image/svg+xml' } });
    for (const field of [...Object.keys(set), 'logo'])
      expect((await operator.updateSite({ [field]: null }))[field]).toEqual(defaults[field]);
    expect(await operator.site()).toEqual(defaults);
  });

  it('take a hex colour however it is written', async () => {
    const { operator } = await startService();
    for (const accent of ['#FFAA00', 'ffaa00', '#fa0', ' FA0 '])
      expect((await operator.updateSite({ accent })).accent).toBe('#ffaa00');
  });

  it('are left as they were by a fault, a stale edit and a preview', async () => {
    const { operator } = await startService();
    const { revision } = await operator.site();
    const before = await operator.updateSite({ name: 'Heron Lab', basedOn: revision });
    for (const [field, value, message] of [
      ['accent', 'teal', /hex colour/],
      ['accent', '#fa0;}body{display:none', /hex colour/],
      ['name', 'x'.repeat(61), /longer than 60/],
      ['name', 'Two\nlines', /control character/],
      ['introduction', 'x'.repeat(2_001), /longer than 2,000/],
      ['method', 'a\0b', /control character/],
      ['method', `[a]: https://example.org/${'x'.repeat(2_000)}\n\n${'[a] '.repeat(1_000)}`, /too large a page/],
      ['logo', 'not base64!', /base64/],
      ['logo', '', /PNG, JPEG, WebP or SVG/],
      ['logo', base64(await bitmap('gif')), /PNG, JPEG, WebP or SVG/],
      ['logo', base64(`<html><body>${SVG}</body></html>`), /PNG, JPEG, WebP or SVG/],
      ['logo', base64(SVG.slice(0, -3)), /PNG, JPEG, WebP or SVG/],
      ['logo', base64(SVG.padEnd(512 * 1024 + 1)), /larger than 512 kB/],
      ['logo', base64(SVG.padEnd(2 ** 21)), /larger than 512 kB/],
    ]) {
      expect(await refusalOf(operator.updateSite({ rules: 'New', [field]: value }))).toMatchObject({
        status: 422,
        errors: [{ field, message: expect.stringMatching(message) }],
      });
    }
    expect((await refusalOf(operator.updateSite({ name: 'Late', basedOn: revision }))).status).toBe(409);
    expect(await operator.previewSite({ rules: '*New*' })).toMatchObject({
      name: 'Heron Lab',
      html: { rules: '<p><em>New</em></p>\n' },
    });
    expect(await operator.site()).toEqual(before);
  });

  it('name the badge and the feed at once, as text', async () => {
    const { operator, board, call } = await startService();
    await board.post(Array.from({ length: 30 }, (_, at) => episode('A', `w${at}`, 50 + at)));
    const read = () =>
      Promise.all(['agents/A/badge.svg', 'feed.atom'].map(async (path) => (await call('GET', `${MAIN}/${path}`)).text));
    await read();
    await operator.updateSite({ name: 'R&D <Lab>', accent: '#8c1515' });
    const [badge, feed] = await read();
    expect(badge).toMatch(/>R&amp;D &lt;Lab&gt;<\/text>/);
    expect(badge).toContain('fill="#8c1515"');
    expect(feed).toContain('<author><name>R&amp;D &lt;Lab&gt;</name></author>');
  });
});

it('a logo is known by its content, and served whole under its hash until it is replaced', async () => {
  const { operator, app } = await startService();
  const logos = [
    ...(await Promise.all(['png', 'jpeg', 'webp'].map(async (format) => [`image/${format}`, await bitmap(format)]))),
    ...[SVG, ILLUSTRATOR_SVG, SVG.padEnd(512 * 1024)].map((text) => ['image/svg+xml', Buffer.from(text)]),
  ];
  let earlier = '/api/v1/site/logos/none';
  for (const [type, bytes] of logos) {
    const hash = createHash('sha256').update(bytes).digest('hex');
    expect((await operator.updateSite({ logo: base64(bytes) })).logo).toEqual({ hash, type });
    await operator.updateSite({ name: type });
    const response = await app.request(`/api/v1/site/logos/${hash}`);
    expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': type,
      'cache-control': expect.stringContaining('immutable'),
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringMatching(/^default-src 'none';.* sandbox$/),
    });
    expect((await app.request(earlier)).status).toBe(404);
    earlier = `/api/v1/site/logos/${hash}`;
  }
});

describe('Markdown', () => {
  async function renderer() {
    const { operator } = await startService();
    return async (field, text) => (await operator.previewSite({ [field]: text })).html[field].replaceAll('\n', '');
  }

  it('makes no element from raw HTML, and no link that runs a script', async () => {
    const render = await renderer();
    for (const text of [
      '<script>alert(1)</script> <img src=x onerror=alert(1)>',
      '[a](javascript:alert(1)) [b](JaVaScRiPt:alert(1)) [c](&#106;avascript:alert(1)) <javascript:alert(1)>',
      '[a](data:text/html,x) ![b](data:image/png;base64,AAAA) [c](vbscript:x) [d](file:///notes)',
      '[a]\n\n[a]: javascript:alert(1)',
    ])
      expect(await render('method', text)).not.toMatch(/<(?!\/?p>)/);
    // A browser would drop a tab from the scheme, but takes an encoded one as part of a relative address.
    expect(await render('method', '[a](java&#9;script:x)')).toBe('<p><a href="java%09script:x">a</a></p>');
  });

  it('links to the web, mail and this site, and loads no image', async () => {
    const render = await renderer();
    expect(
      await render(
        'contact',
        'Ada Heron\r\nada@example.org\r\n[Tasks](/tasks) [Lab](www.example.org) ![A "map"](https://example.org/m.png)',
      ),
    ).toBe(
      '<p>Ada Heron<br><a href="mailto:ada@example.org">ada@example.org</a><br>' +
        '<a href="/tasks">Tasks</a> <a href="https://www.example.org">Lab</a> <a href="https://example.org/m.png">A &quot;map&quot;</a></p>',
    );
  });

  it('has headings that follow those of its page, with none skipped or repeated', async () => {
    const render = await renderer();
    expect(await render('method', '# A\n#### B\n## C\n# D')).toBe('<h2>A</h2><h3>B</h3><h3>C</h3><h2>D</h2>');
    expect(await render('rules', '# Rules\n## A\n### B')).toBe('<h3>A</h3><h4>B</h4>');
  });
});
