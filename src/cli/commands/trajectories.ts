import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Command } from 'commander';
import { sha256 } from '../../core/hash.ts';
import { type JsonOption, jsonOption, parsePath } from '../options.ts';
import { count, report, tell } from '../output.ts';

export function addTrajectories(program: Command): void {
  program
    .command('trajectories <path...>')
    .description("convert runs or agents' logs to ATIF trajectories, one file per session")
    .requiredOption('--out <dir>', 'folder to write the files to', parsePath)
    .addOption(jsonOption())
    .action(async (paths: string[], options: JsonOption & { out: string }) => {
      const { findTranscripts, isFolder } = await import('../../transcripts/find-transcripts.ts');
      const { toAtif } = await import('../../transcripts/atif.ts');
      const { out } = options;
      if (existsSync(out) && !isFolder(out)) throw new Error(`${out} is a file. Name a folder as --out.`);
      const inOut = paths.find((path) => isWithin(path, out));
      if (inOut) throw new Error(`${inOut} is in ${out}, where it could be overwritten. Choose another --out.`);

      const files = new Set<string>();
      const warn = (message: string): void => tell(`warning: ${message}`);
      for (const { transcript } of findTranscripts(paths, { warn, except: out })) {
        const file = join(out, fileNameOf(transcript.id));
        mkdirSync(out, { recursive: true });
        // A log holds whatever the agent read, secrets included.
        writeFileSync(file, `${JSON.stringify(toAtif(transcript), null, 2)}\n`, { mode: 0o600 });
        files.add(file);
      }
      tell(`Wrote ${count(files.size, 'file')}.`);
      report([...files], options, (written) => written.join('\n'));
    });
}

const isWithin = (path: string, folder: string): boolean =>
  existsSync(path) && existsSync(folder) && join(realpathSync(path), sep).startsWith(join(realpathSync(folder), sep));

/** An id comes from a log, so it may be no safe name. Some disks take upper and lower case to be the same. */
function fileNameOf(id: string): string {
  const plain = id
    .toLowerCase()
    .replace(/[^\w-]+/g, '_')
    .slice(0, 100);
  return `${plain === id ? id : `${plain}-${sha256(id).slice(0, 8)}`}.json`;
}
