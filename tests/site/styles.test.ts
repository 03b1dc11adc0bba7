import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';

const ROOT = 'leaderboard-ui/src';

const sheets = readdirSync(ROOT, { recursive: true })
  .filter((path) => path.endsWith('.css'))
  .map((path) => {
    const text = readFileSync(join(ROOT, path), 'utf8');
    const namesBy = (pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
    return { path, global: namesBy(/^\.([\w-]+)(?:,| \{)$/gm), named: namesBy(/\.([a-z][\w-]*)/g) };
  });

/** `clash` is asked about each global class of one sheet, and each other sheet. */
const clashes = (clash) =>
  sheets.flatMap((own) =>
    own.global.flatMap((name) =>
      sheets
        .filter((other) => other !== own && clash(name, own, other))
        .map((other) => `.${name} in ${own.path} and ${other.path}`),
    ),
  );

// A page's styles stay loaded after the visitor has left it, so they reach every page that follows.
describe('the style sheets', () => {
  it('define each global class once', () => {
    expect(sheets.flatMap(({ global }) => global)).toContain('card');
    expect(clashes((name, _, other) => other.global.includes(name))).toEqual([]);
  });

  it("keep a page's global classes out of other pages", () => {
    const reaches = (name, own, other) =>
      own.path.startsWith('pages') && dirname(own.path) !== dirname(other.path) && other.named.includes(name);
    expect(clashes(reaches)).toEqual([]);
  });
});
