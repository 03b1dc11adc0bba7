import { readdirSync } from 'node:fs';
import { BlockList } from 'node:net';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { unzipRuns } from '../../src/cli/live/unzip-runs.ts';
import { createProgram } from '../../src/cli/program.ts';
import { withSettings } from '../../src/cli/settings/setting.ts';
import { programName } from '../../src/platform/agent-program.ts';
import { clientAddress } from '../../src/platform/client-address.ts';
import { zipOf } from '../support/documents.ts';
import { holds, holdsFor, madeOf } from '../support/properties.ts';
import { scratchPath } from '../support/scratch.ts';

const optionsOf = (command) => [...command.options, ...command.commands.flatMap(optionsOf)];
const options = optionsOf(createProgram()).filter(({ parseArg }) => parseArg);
const parse = (flag, text) => options.find(({ long }) => long === flag).parseArg(text);

function outcome(read) {
  try {
    return read();
  } catch (error) {
    if (error.code !== 'commander.invalidArgument') throw error;
  }
}

describe('flags and settings', () => {
  it('take any text as a value or refuse it, and never as NaN', () =>
    holdsFor(200, fc.array(fc.constantFrom(...'01-.:/=,e a', 'http://', 'Infinity'), { maxLength: 5 }), (pieces) => {
      const values = options.flatMap((option) => outcome(() => option.parseArg(pieces.join(''))));
      expect(values).not.toContain(Number.NaN);
    }));

  it("take a switch's variable as true or false in any letter case, and refuse any other word", () => {
    const meanings = { true: true, false: false, yes: undefined, no: undefined, 0: undefined, truely: undefined };
    const spelt = (word) => fc.tuple(fc.constant(word), fc.mixedCase(fc.constant(word)), madeOf(' \t'));
    holds(
      fc.constantFrom('--loud', '--no-loud'),
      fc.constantFrom(...Object.keys(meanings)).chain(spelt),
      (flag, [word, text, space]) => {
        vi.stubEnv('COLLABSKILL_LOUD', space + text + space);
        const quiet = new Command()
          .exitOverride()
          .configureOutput({ writeErr() {} })
          .action(() => {});
        const read = () =>
          withSettings(quiet, { All: [{ flag, about: '', variable: 'COLLABSKILL_LOUD' }] })
            .parse([], { from: 'user' })
            .opts().loud;
        if (meanings[word] === undefined) expect(read).toThrow('COLLABSKILL_LOUD must be true or false');
        else expect(read()).toBe(meanings[word]);
      },
    );
  });

  const small = fc.integer({ min: -2, max: 6 });
  it.each([
    ['--scale', ':', (a, b) => a !== b],
    ['--range', ':', (a, b) => a >= 0 && a < b],
    ['--shard', '/', (a, b) => a >= 1 && a <= b],
  ])('%s reads back a pair that makes sense, and no other', (flag, gap, makesSense) =>
    holds(
      small,
      small,
      (a, b) => void expect(outcome(() => parse(flag, a + gap + b))).toEqual(makesSense(a, b) ? [a, b] : undefined),
    ),
  );

  it('read back numbers, ports, paths and columns', () =>
    holds(fc.double({ noNaN: true, min: 1e-9, max: 1e9 }), fc.nat(99_999), madeOf('a/.=:é'), (number, port, text) => {
      expect(parse('--mu0', String(number))).toBe(number);
      expect(outcome(() => parse('--port', String(port)))).toBe(port < 2 ** 16 ? port : undefined);
      expect(parse('--live-data', `a_b=.${text}, c=d`)).toEqual({ 'a-b': `.${text}`, c: 'd' });
      expect(parse('--column', `Cost_USD=${text}`)).toEqual({ costUsd: text });
    }));
});

it("a visitor's address is the nearest that is outside the trusted range", () => {
  const address = fc.tuple(fc.constantFrom(192, 193), fc.nat(255)).map(([first, last]) => `${first}.0.2.${last}`);
  holds(address, fc.integer({ min: 1, max: 32 }), fc.array(address, { minLength: 1 }), (base, bits, hops) => {
    const trusted = new BlockList();
    trusted.addSubnet(base, bits);
    const incoming = {
      socket: { remoteAddress: hops.at(-1) },
      headers: { 'x-forwarded-for': hops.slice(0, -1).join(', ') },
    };
    const addressOf = clientAddress(parse('--trust-proxy', `${base}/${bits}`));
    expect(addressOf({ env: { incoming } })).toBe(hops.findLast((hop) => !trusted.check(hop)) ?? hops[0]);
  });
});

it('an export unpacks within its folder or is refused, whatever its files are called', () =>
  holdsFor(
    100,
    fc.array(fc.constantFrom('run', '..', '.', 'a.json'), { minLength: 1, maxLength: 3 }),
    async (parts) => {
      // Deep enough that a name which climbed would still be in the scratch folder.
      const top = scratchPath('a');
      const outcome = await unzipRuns(new Blob([zipOf({ [parts.join('/')]: 'x' })]), join(top, 'b/out')).catch(String);
      if (parts.length > 1 && !parts.some((part) => part.startsWith('.')))
        expect(readdirSync(join(top, 'b/out'), { recursive: true })).toContain(join(...parts));
      else expect([outcome, readdirSync(dirname(top))]).toEqual([expect.stringContaining('sent a file named'), []]);
    },
  ));

it("names an agent's program by its script, wherever that is and whatever runs it", () => {
  const script = fc
    .tuple(madeOf('ab1_-'), fc.constantFrom('.py', '.mjs', '.sh'))
    .map(([name, end]) => `x${name}${end}`);
  const words = fc.array(fc.constantFrom('uv', 'run', '/usr/bin/python3', '-u', '--depth=2', ' '));
  holds(words, madeOf('a./'), script, words, (before, folder, name, after) => {
    expect(programName([...before, `${folder}/${name}`, ...after].join(' '))).toBe(name);
  });
});
