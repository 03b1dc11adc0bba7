import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { readStudyFile } from '../../src/study/studies/study-file.ts';
import { definitionOf } from '../support/study.ts';

const EXAMPLE = readFileSync(new URL('../../examples/study.toml', import.meta.url), 'utf8');
const read = (content) => readStudyFile(Readable.from([Buffer.from(content)]));

describe('a study file', () => {
  it('reads the same with a BOM, with CRLF, or as JSON', async () => {
    const study = await read(EXAMPLE);
    expect(study).toMatchObject({ id: 'pilot', quota: 2, agents: [{ id: 'orca-2' }, { id: 'heron-1' }] });
    const utf16 = Buffer.from(`\uFEFF${EXAMPLE}`, 'utf16le');
    for (const variant of [`\uFEFF${EXAMPLE}`, utf16, EXAMPLE.replaceAll('\n', '\r\n'), JSON.stringify(study)])
      expect(await read(variant)).toEqual(study);
  });

  it.each([
    ['version = 3', '3'],
    ['version = 2026-03-01', '2026-03-01'],
  ])('takes %s without quotes', async (line, version) => {
    expect((await read(EXAMPLE.replace('version = "1"', line))).consent.version).toBe(version);
  });

  it.each([
    [' \n', /is empty/],
    [Buffer.from(EXAMPLE.replace('Everyday', 'Café'), 'latin1'), /Save it as UTF-8/],
    [EXAMPLE.replace('"pilot"', '“pilot”'), /not valid TOML.*4: +id/s],
    [EXAMPLE.replace('quota = 2', 'qouta = 2'), /qouta: is not a known field/],
    [EXAMPLE.replace('quota = 2', 'quota = 0'), /quota: must be a whole number from 1 to 20/],
    [EXAMPLE.replace('"heron-1"', '"orca-2"'), /two agents with one id/],
    [EXAMPLE.replace('version = "1"', 'version = 1.10'), /consent\.version: must be text/],
  ])('names the cause of fault %#', (content, message) => expect(read(content)).rejects.toThrow(message));

  it('keeps any consent text, and answers any damage with a refusal', async () => {
    const text = fc.string({ unit: 'grapheme' }).map((middle) => `a${middle}z`);
    const keeps = fc.asyncProperty(text, async (given) => {
      expect((await read(stringify(definitionOf({ consent: { version: '1', text: given } })))).consent.text).toBe(
        given,
      );
    });
    const refuses = fc.asyncProperty(fc.nat(EXAMPLE.length), fc.nat(30), fc.string(), (at, cut, junk) =>
      read(EXAMPLE.slice(0, at) + junk + EXAMPLE.slice(at + cut)).then(
        () => true,
        ({ name }) => name === 'Refusal',
      ),
    );
    for (const property of [keeps, refuses]) await fc.assert(property, { seed: 1 });
  });
});
