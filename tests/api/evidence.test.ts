import { PDFDocument } from 'pdf-lib';
import { describe, expect, it } from 'vitest';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { runSql, store } from '../support/stores.ts';

const LOG = 'Opened /home/ada/work/plan.md';
const CLEANED = 'Opened ~/work/plan.md';
const MARKS = {
  categories: [{ name: 'Accuracy', points: 30, outOf: 40 }],
  checks: [{ name: 'Totals', score: 50 }],
  failures: { planning: true, undelivered: false },
  notes: 'SECRET note',
  details: { criterion: 'SECRET criterion' },
};

const blob = (content) => new Blob([typeof content === 'string' ? content : JSON.stringify(content)]);

/** Acme's agent V has one episode that the operator posted, with a log and marks. */
async function start({ kind = 'real', ...more } = {}) {
  const service = await startService();
  const { operator, addVendor, key } = service;
  await operator.createBoard({ id: 'b', kind });
  const [vendor, rival] = [await addVendor('Acme', ['V'], ['b']), await addVendor('Rival', ['R'], ['b'])];
  // The same vendor, with a key for another board.
  const elsewhere = await addVendor('Acme');
  const board = operator.board('b');
  for (const [agent, name] of Object.entries({ V: 'Acme', R: 'Rival' })) await board.putAgent(agent, { vendor: name });
  const [{ number }] = (await board.post(episode('V', 'ada', 75, more))).episodes;
  await board.attachEvidence(number, 'chat.log', blob(LOG));
  await board.attachEvidence(number, 'marks.json', blob(MARKS));
  const keys = { public: undefined, rival: rival.key, elsewhere: elsewhere.key, vendor: vendor.key, operator: key };

  /** What each role gets of the log, of the points, and of the marks' secrets, by every route. */
  async function seen(at = number) {
    const path = `/api/v1/boards/b/episodes/${at}/evidence`;
    const all = {};
    for (const [role, key] of Object.entries(keys)) {
      const ends = ['', '/chat.log', '/chat.log/view', '/marks.json', '/marks.json/view'];
      const answers = await Promise.all(ends.map((end) => service.call('GET', path + end, { key })));
      const [listing, file, view] = answers;
      const text = file.status === 200 ? file.text : undefined;
      expect([view.json.text, listing.json.files.some(({ name }) => name === 'chat.log')]).toEqual([text, !!text]);
      const parts = [
        { [LOG]: 'original', [CLEANED]: 'copy' }[text] ?? text,
        listing.json.breakdown && 'points',
        answers.some((answer) => answer.text.includes('SECRET')) && 'secrets',
      ];
      all[role] = parts.filter(Boolean).join(' ');
    }
    return all;
  }
  return { ...service, board, vendor, rival, number, seen };
}

const levels = (outsiders, vendor) => ({
  public: outsiders,
  rival: outsiders,
  elsewhere: outsiders,
  vendor,
  operator: 'original points secrets',
});
const HIDDEN = levels('', 'points');
const RELEASED = levels('', 'copy points');
const PUBLISHED = levels('copy points', 'copy points');

describe('who sees what', () => {
  it("a person's files: the operator, then the vendor, then everyone, and only with consent", async () => {
    const { board, number, seen } = await start();
    expect(await seen()).toEqual(HIDDEN);
    for (const shownTo of ['vendor', 'public']) {
      const { status, errors } = await refusalOf(board.showEvidence(number, { shownTo }));
      expect([status, errors[0].field]).toEqual([409, 'workerAgreed']);
    }
    expect(await seen()).toEqual(HIDDEN);
    await board.showEvidence(number, { shownTo: 'vendor', workerAgreed: true });
    expect(await seen()).toEqual(RELEASED);
    await board.showEvidence(number, { shownTo: 'public' });
    expect(await seen()).toEqual(PUBLISHED);
    await board.showEvidence(number, { shownTo: 'operator' });
    expect(await seen()).toEqual(HIDDEN);
  });

  it.each([
    ['a simulated user', { kind: 'simulated' }],
    ['an agent alone', { worker: undefined, solo: true }],
  ])('the files of %s need a release, and no consent', async (_, options) => {
    const { board, number, seen } = await start(options);
    expect(await seen()).toEqual(HIDDEN);
    await board.showEvidence(number, { shownTo: 'vendor' });
    expect(await seen()).toEqual(RELEASED);
    await board.showEvidence(number, { shownTo: 'public' });
    expect(await seen()).toEqual(PUBLISHED);
  });

  it('a vendor sees what it attached itself, and its rival does not', async () => {
    const { vendor, rival, number: operators, seen } = await start();
    const [{ number }] = (await vendor.board.post(episode('V', 'own', 90))).episodes;
    await vendor.board.attachEvidence(number, 'chat.log', blob(LOG));
    await vendor.board.attachEvidence(number, 'marks.json', blob(MARKS));
    expect(await seen(number)).toEqual(levels('', 'original points secrets'));
    const attempts = [
      () => rival.board.attachEvidence(number, 'a.txt', blob('a')),
      () => rival.board.removeEvidence(number, 'chat.log'),
      () => vendor.board.attachEvidence(operators, 'a.txt', blob('a')),
      () => vendor.board.removeEvidence(operators, 'chat.log'),
    ];
    for (const attempt of attempts) expect((await refusalOf(attempt())).status).toBe(403);
  });

  it('a release covers only the files that the operator chose and looked at', async () => {
    const { board, vendor, number } = await start({ kind: 'simulated' });
    const { revision } = await board.evidence(number);
    await board.attachEvidence(number, 'late.txt', blob('Late'));
    expect((await refusalOf(board.showEvidence(number, { shownTo: 'vendor', basedOn: revision }))).status).toBe(409);
    await board.showEvidence(number, { shownTo: 'vendor', files: ['chat.log'] });
    await board.attachEvidence(number, 'later.txt', blob('Later'));
    expect(await vendor.board.evidence(number)).toEqual({
      episode: number,
      role: 'vendor',
      canAttach: false,
      files: [{ name: 'chat.log', kind: 'transcript', size: CLEANED.length, isCopy: true }],
      withheld: 2,
      breakdown: {
        categories: MARKS.categories,
        checks: MARKS.checks,
        failures: [{ kind: 'planning', title: 'Planning' }],
        isOutdated: false,
      },
    });
    await board.regrade(number, 10, 'A slip');
    expect((await vendor.board.evidence(number)).breakdown.isOutdated).toBe(true);
  });

  it('a document loses its author, and a file of an unknown format stays hidden', async () => {
    const { board, vendor, number } = await start({ kind: 'simulated' });
    const pdf = await PDFDocument.create();
    pdf.setAuthor('Ada');
    await board.attachEvidence(number, 'delivered/memo.pdf', new Blob([await pdf.save()]));
    await board.attachEvidence(number, 'old.doc', new Blob([Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0)]));
    expect((await board.showEvidence(number, { shownTo: 'vendor' })).uncleaned).toEqual(['old.doc']);
    expect((await refusalOf(vendor.board.downloadEvidence(number, 'old.doc'))).status).toBe(404);
    const authorFor = async (client, query) => {
      const file = await client.downloadEvidence(number, 'delivered/memo.pdf', query);
      return (await PDFDocument.load(await file.arrayBuffer())).getAuthor();
    };
    const authors = [await authorFor(board), await authorFor(board, { copy: true }), await authorFor(vendor.board)];
    expect(authors).toEqual(['Ada', undefined, undefined]);
  });
});

describe('an upload', () => {
  it('is safe to repeat, replaces nothing, and is served so that it runs no script', async () => {
    const { call, key, board, logged = [] } = await startService();
    const [{ number }] = (await board.post(episode('A', undefined, 1, { solo: true }))).episodes;
    const path = `${MAIN}/episodes/${number}/evidence/ada.html`;
    const put = async (body) =>
      (await call('PUT', path, { key, body, headers: { 'content-type': 'text/html' } })).status;
    const page = '<script>alert(1)</script>';
    expect([await put(page), await put(page), await put('Another'), await put('')]).toEqual([201, 200, 409, 422]);
    await board.showEvidence(number, { shownTo: 'public' });
    const { text, headers } = await call('GET', path);
    expect(text).toBe(page);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment; filename="ada.html"',
      'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
    expect(JSON.stringify(logged)).not.toContain('ada.html');
  });

  it('is refused past a limit or with a bad name, and leaves no bytes behind', async () => {
    const { board, number, db } = await start();
    const refused = async (...file) => {
      const { status, detail } = await refusalOf(board.attachEvidence(number, ...file));
      return `${status} ${detail}`;
    };
    expect(await refused('marks.json', blob(' '.repeat(2 ** 21 + 1)))).toBe('413 The file is larger than 2 MB.');
    expect(await refused('marks.json', blob('{'))).toMatch(/^400 /);
    expect(await refused('marks.json', blob({ checks: [{ name: 'a', score: 101 }] }))).toMatch(/^422 checks.0.score/);
    expect(await refused('a.json', blob(MARKS), { kind: 'marks' })).toMatch(/^422 /);
    for (const name of ['../a', 'a\\b', 'a'.repeat(256)]) expect(await refused(name, blob('a'))).toMatch(/^422 name/);
    expect((await refusalOf(board.attachEvidence(1, 'a', blob('a')))).status).toBe(404);
    if (store === 'cloudflare') expect(await refused('a', blob('a'.repeat(5 * 2 ** 20 + 1)))).toMatch(/^413 .* 5 MB/);
    for (let at = 2; at < 200; at++) await board.attachEvidence(number, `${at}.txt`, blob(LOG));
    expect(await refused('a', blob('a'))).toBe('413 An episode takes at most 200 files.');
    expect(await runSql(db, 'select id from files')).toHaveLength(2);
  });

  it("stops at a vendor's share of the board, which binds nobody else", async () => {
    const { board, vendor, rival, db } = await start();
    const [first, second] = (await vendor.board.post([episode('V', 'a', 1), episode('V', 'b', 1)])).episodes;
    const [rivals] = (await rival.board.post(episode('R', 'a', 1))).episodes;
    await vendor.board.attachEvidence(first.number, 'a', blob('Four'));
    await runSql(
      db,
      `update evidence set vendor_bytes = vendor_bytes + ${2 ** 31 - 6} where vendor = 'Acme' returning number`,
    );
    await vendor.board.attachEvidence(second.number, 'a', blob('12'));
    expect((await refusalOf(vendor.board.attachEvidence(second.number, 'b', blob('3')))).detail).toMatch(/2048 MB/);
    await rival.board.attachEvidence(rivals.number, 'b', blob('3'));
    await board.attachEvidence(second.number, 'b', blob('3'));
  });

  it('can be taken back by its vendor until the episode is reviewed', async () => {
    const { board, vendor } = await start();
    const [{ number }] = (await vendor.board.post(episode('V', 'own', 90))).episodes;
    for (const name of ['a', 'b']) await vendor.board.attachEvidence(number, name, blob('Same'));
    await board.attachEvidence(number, 'c', blob('Other'));
    for (const name of ['a', 'c']) await vendor.board.removeEvidence(number, name);
    await board.accept(number);
    expect((await refusalOf(vendor.board.removeEvidence(number, 'b'))).status).toBe(403);
    expect((await board.evidence(number)).files.map(({ name }) => name)).toEqual(['b', 'c']);
    expect(await (await board.downloadEvidence(number, 'b')).text()).toBe('Same');
  });
});

it("erasing a worker removes their episodes' files and copies, and no more can be attached", async () => {
  const { board, number, db, seen } = await start();
  await board.showEvidence(number, { shownTo: 'public', workerAgreed: true });
  const [other] = (await board.post(episode('V', 'bo', 1))).episodes;
  await board.attachEvidence(other.number, 'chat.log', blob(LOG));
  expect(await seen()).toEqual(PUBLISHED);

  await board.eraseWorker((await board.findWorker('ada')).pseudonym);
  expect(Object.values(await seen()).join('')).toBe('');
  expect((await refusalOf(board.attachEvidence(number, 'a', blob('a')))).status).toBe(409);
  expect(await runSql(db, 'select id from files')).toHaveLength(1);
  expect((await board.listEvidence()).episodes).toMatchObject([{ episode: other.number, agent: 'V' }]);
  expect(await (await board.downloadEvidence(other.number, 'chat.log')).text()).toBe(LOG);
});

it('what to improve sets an agent against the field on its own tasks, for its vendor alone', async () => {
  const { board, vendor, rival, number: first } = await start();
  await board.void(first, 'Left out');
  async function play(agent, worker, task, score, accuracy, more = {}) {
    const [{ number }] = (await board.post(episode(agent, worker, score, { task }))).episodes;
    const categories = [
      { name: 'Accuracy', points: accuracy, outOf: 40 },
      { name: 'Style', points: agent === 'V' ? 10 : 5, outOf: 10 },
    ];
    const failures = { planning: accuracy === 0, undelivered: false };
    await board.attachEvidence(number, 'marks.json', blob({ ...MARKS, categories, checks: [], failures, ...more }));
    return number;
  }
  const own = [];
  for (let at = 0; at < 10; at++) {
    const checks = [{ name: 'Totals', score: 50 }];
    own.push(await play('V', `w${at}`, at < 5 ? 'hard' : 'easy', at < 5 ? 20 : 90, at < 2 ? 0 : 5, { checks }));
    await play('R', `w${at}`, at < 5 ? 'hard' : 'easy', 80, 40, at < 4 && { checks });
  }
  await play('R', 'w0', 'never met', 0, 0);
  // Its marks no longer explain its score, so they are left out.
  await board.regrade(await play('V', 'w10', 'easy', 50, 40), 90, 'A slip');

  const found = await vendor.board.weaknesses('V');
  expect(found).toMatchObject({
    episodes: 11,
    categories: [
      { name: 'Accuracy', own: { value: 10, n: 10 }, field: { value: 100, n: 10 }, behindBy: 90, isClear: true },
      { name: 'Style', behindBy: -50, episodes: [] },
    ],
    // Four of a rival's episodes are too few to show.
    checks: [{ name: 'Totals', own: { value: 50 }, field: null, behindBy: null }],
    tasks: [
      { name: 'hard', behindBy: 60, isClear: false, episodes: own.slice(0, 5).reverse() },
      { name: 'easy', own: { n: 6 }, behindBy: -10 },
    ],
    failures: [{ name: 'Planning', own: { value: 20 }, field: { value: 0 }, episodes: [own[1], own[0]] }],
  });
  // Clopper–Pearson for 2 of 10.
  expect(found.failures[0].own.interval).toEqual([expect.closeTo(2.52, 1), expect.closeTo(55.61, 1)]);
  expect(JSON.stringify(found)).not.toContain('SECRET');
  expect(await board.weaknesses('V')).toEqual(found);
  expect((await refusalOf(rival.board.weaknesses('V'))).status).toBe(403);
});
