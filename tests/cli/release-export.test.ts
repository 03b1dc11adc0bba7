import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { verifyExport } from '../../src/cli/releases/verify-export.ts';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { cli, cliJson, serveForTest } from '../support/cli.ts';
import { scratchPath } from '../support/scratch.ts';
import { sampleEpisodes } from '../support/sharing.ts';

const [db, exported] = [scratchPath('board.db'), scratchPath('site')];
const exportTo = (out, name = 'v1', where = ['--db', db]) => cli(['releases', 'export', name, '--out', out, ...where]);
const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
let release = {};

function copyOfExport() {
  const folder = scratchPath('copy');
  cpSync(exported, folder, { recursive: true });
  return folder;
}

beforeAll(async () => {
  const { client, close } = await openLocalClient(db);
  const board = client.board();
  await board.post(sampleEpisodes());
  await board.putAgent('Ibis', { name: `Ibis "2" <&'>` });
  await board.regrade(4, 61, 'Appeal');
  await board.void(5, 'Copied');
  await board.createRelease({ name: 'v0', asOf: 50 });
  release = await board.createRelease({ name: 'v1', notes: '# Heading\n\n<h1>Text</h1>' });
  await board.void(6, 'Later');
  await close();
  expect(await exportTo(exported)).toMatchObject({ code: 0, stderr: '' });
});

describe('releases export', () => {
  it('renews an earlier export of the release, and keeps the files that were added to it', async () => {
    const folder = copyOfExport();
    writeFileSync(join(folder, 'index.html'), 'Damaged');
    writeFileSync(join(folder, 'CNAME'), 'example.org');
    expect((await exportTo(folder)).code).toBe(0);
    expect(contentsOf(folder)).toEqual({ ...contentsOf(exported), CNAME: 'example.org' });
  });

  it('leaves any other folder alone', async () => {
    const [other, own] = [copyOfExport(), scratchPath('own')];
    mkdirSync(own);
    writeFileSync(join(own, 'index.html'), 'Mine');
    for (const folder of [other, own]) {
      const before = contentsOf(folder);
      expect(await exportTo(folder, 'v0')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('is not an earlier export of v0'),
      });
      expect(contentsOf(folder)).toEqual(before);
    }
  });

  it('leaves no half site when a download is cut short', async () => {
    const { url } = await serveForTest(db);
    const proxy = createServer(async (request, response) => {
      const text = await (await fetch(url + request.url)).text();
      response.end(request.url.endsWith('ledger.jsonl') ? text.split('\n').slice(0, 40).join('\n') : text);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close());
    const [fresh, earlier] = [scratchPath('new'), copyOfExport()];
    for (const folder of [join(fresh, 'v1'), earlier])
      expect(await exportTo(folder, 'v1', ['--url', `http://127.0.0.1:${proxy.address().port}`])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('cut short'),
      });
    expect([existsSync(fresh), contentsOf(earlier)]).toEqual([false, contentsOf(exported)]);
  });
});

describe('verify, given a folder', () => {
  it("confirms an export by its entry's hash or its citation's, and prints its ranks", async () => {
    const answer = await cliJson(['verify', exported, '--hash', release.entry.hash]);
    expect(answer).toMatchObject({ release: 'v1', checkedExport: 'v1', episodes: 98 });
    expect((await cli(['verify', exported, '--hash', release.hash])).stdout).toContain(
      'The page and the data files of release v1 agree',
    );
  });

  it('refuses a hash that does not vouch for the release', async () => {
    const early = JSON.parse(readFileSync(join(exported, 'ledger.jsonl'), 'utf8').split('\n')[9]).previous;
    await expect(verifyExport(exported, early)).rejects.toThrow('is of entry 9, so it cannot vouch for release v1');
    await expect(verifyExport(exported, '0'.repeat(64))).rejects.toThrow('no entry has the hash given');
  });

  it.each([
    ['index.html', /(class="score">)\d/, '$19', 'For the score of Heron'],
    ['index.html', /(class="name">)Heron/, '$1Jay', 'For the name of Heron'],
    ['index.html', /<span class="tag caution">Provisional<\/span>/, '', 'marks of Kite'],
    ['index.html', /<tr class="provisional">.*?<\/tr>/s, '<!--$&-->', 'the number of ranked agents'],
    ['index.html', /&gt;99%/, '50%', 'head-to-head row of Heron'],
    ['index.html', /<td>#1, /, '<td>#2, ', 'the change of Heron'],
    ['leaderboard.json', /("conservative": )\d/, '$19', 'entries[0].conservative'],
    ['leaderboard.json', /"kind": "clear"/, '"kind": "tied"', 'confidence.verdict.kind'],
    ['leaderboard.json', /^\{/, '', 'is not JSON'],
    ['leaderboard.csv', /(Heron,,,,)\d/, '$19', 'rows[0].score'],
    ['episodes.csv', /,t0,70,/, ',t0,71,', 'the row of episode 2'],
    ['episodes.csv', /$/, '999,counted,Kite\n', 'the row after the last episode'],
    ['release.json', /# Heading/, '# Other', 'For notes'],
    ['ledger.jsonl', /"score":70,/, '"score":71,', 'fails at line 3'],
    ['ledger.jsonl', /.*\n.*\n$/, '', 'does not end with a release'],
  ])('finds a change to %s (%s)', async (file, pattern, replacement, message) => {
    const folder = copyOfExport();
    writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(pattern, replacement));
    await expect(verifyExport(folder)).rejects.toThrow(message);
  });

  it('is not troubled by the line endings that Git gives files on Windows', async () => {
    const folder = copyOfExport();
    for (const [name, text] of Object.entries(contentsOf(folder)))
      writeFileSync(join(folder, name), text.replace(/\r?\n/g, '\r\n'));
    expect((await verifyExport(folder)).release).toBe('v1');
  });

  it('still confirms an export that an earlier version wrote', async () => {
    const folder = scratchPath('earlier');
    mkdirSync(folder);
    for (const [path, bytes] of Object.entries(unzipSync(readFileSync('tests/releases/exports/demo-v2.zip'))))
      writeFileSync(join(folder, path.split('/')[1]), bytes);
    expect((await verifyExport(folder)).release).toBe('v2');
  });
});

it('an export says when its citation names an address that only this computer can open', async () => {
  const published = ['--db', db, '--public-url', 'https://lab.example'];
  expect((await exportTo(scratchPath('local'))).stdout).toContain('Set --public-url');
  expect((await exportTo(scratchPath('public'), 'v1', published)).stdout).not.toContain('Set --public-url');
});

it('verify takes the page of an export, and says what to do with its ledger or ZIP file', async () => {
  const folder = copyOfExport();
  writeFileSync(join(folder, 'leaderboard.json'), '{}');
  writeFileSync(join(folder, 'site.zip'), 'PK');
  for (const [file, code, words] of [
    ['index.html', 1, 'leaderboard.json does not match'],
    ['ledger.jsonl', 0, 'checks only a ledger'],
    ['site.zip', 1, 'Unzip'],
  ])
    expect(await cli(['verify', join(folder, file)])).toMatchObject({ code, stderr: expect.stringContaining(words) });
});
