import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { surfaceOf } from '../../scripts/release/surface.ts';
import {
  breakingChangesIn,
  changesTo,
  nextRecord,
  REQUIRED,
  recordedFacts,
  SURFACE_FILE,
  unannounced,
} from '../../scripts/release/surface-changes.ts';
import { serveForTest } from '../support/cli.ts';
import { scratchPath } from '../support/scratch.ts';

it('all that users were shown is still there, and asks for nothing more', async () => {
  const { url } = await serveForTest(scratchPath('test.db'), { key: 'none' });
  const surface = surfaceOf(await (await fetch(`${url}/api/v1/openapi.json`)).json());
  const { added, removed, demanded } = changesTo(recordedFacts(), surface);
  expect(removed, 'A program may depend on these').toEqual([]);
  expect(demanded, 'No released program sends these').toEqual([]);
  expect(added, 'If these are meant to be public for good, run `npm run surface`').toEqual([]);
});

it.runIf(existsSync('.git'))('no line has left the record without a changelog entry, even by hand', () => {
  const git = (...args) =>
    execFileSync('git', [...args, '--no-color', '--no-ext-diff', '--', SURFACE_FILE], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
  // Newest first, back to where the file's heading states the rule.
  const [changes] = (git('diff', 'HEAD') + git('log', '--patch', '--format=')).split('\n+# ');
  const kept = new Set(recordedFacts());
  const gone = (changes.match(/(?<=^-)\w.*/gm) ?? []).filter((fact) => !kept.has(fact) && !fact.endsWith(REQUIRED));
  expect(unannounced(gone, kept, breakingChangesIn(readFileSync('CHANGELOG.md', 'utf8')).join(''))).toEqual([]);
});

describe('recording the surface', () => {
  const [RANK, PAIRS, SERVE] = ['command rank: runs', 'command rank --pairs: flag', 'command serve: runs'];
  const record = (facts, changelog = '') =>
    nextRecord([RANK, PAIRS], { offered: new Set(facts), shown: new Set(facts) }, changelog);
  const breaking = (text) => `## Unreleased\n\n### Breaking changes\n\n- ${text}\n\n`;

  it('adds what is shown, and keeps what the manual has stopped showing', () => {
    const offered = new Set([RANK, PAIRS, SERVE, 'name INNER_LIMIT: exists']);
    expect(nextRecord([RANK, PAIRS], { offered, shown: new Set([SERVE]) }, '')).toEqual([PAIRS, RANK, SERVE]);
  });

  it('drops a line that the changelog names, or whose whole command it does', () => {
    expect(record([RANK], breaking('`rank --pairs` is gone.'))).toEqual([RANK]);
    expect(record([SERVE], breaking('`rank` is gone.'))).toEqual([SERVE]);
  });

  it.each([
    ['says nothing', breaking('None.')],
    ['names only a command that stays', breaking('`rank` has changed.')],
    ['names it as new', `### New\n\n- \`rank --pairs\`\n\n${breaking('None.')}`],
    ['names it for an older release', breaking('None.') + breaking('`rank --pairs` is gone.')],
  ])('refuses a removal when the changelog %s', (_, changelog) => {
    expect(() => record([RANK], changelog)).toThrow(/\nrank --pairs$/);
  });

  it('refuses a new required input, except of something new', () => {
    expect(() => record([RANK, PAIRS, 'command rank --seed is required'])).toThrow(/\nrank --seed$/);
    expect(record([RANK, PAIRS, SERVE, 'command serve --db is required'])).toHaveLength(4);
  });
});
