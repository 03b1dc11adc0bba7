import { readdirSync, readFileSync, statfsSync, statSync } from 'node:fs';
import { readdir, readFile, readlink, stat } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { SandboxExit, SandboxLimits } from '../../gym/runtime/sandbox.ts';
import { UntrustedFolder } from './untrusted-folder.ts';

/* Without a cgroup, which few accounts may make, the kernel keeps no totals for a sandbox. So we add them up. */

export type PassedLimit = NonNullable<SandboxExit['passed']>;

/** What even an empty file is counted as. It also bounds how many there can be. */
const SMALLEST_FILE = 4096;
const DEEPEST_FOLDER = 100;

const megabytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toFixed(1))} MB`;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** A process can end between any two reads. These are synchronous, since /proc answers at once and is asked often. */
function unlessEnded<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const namesIn = (path: string): string[] => unlessEnded(() => readdirSync(path)) ?? [];

const bytesIn = (text: string, fields: string): number =>
  1024 * sum([...text.matchAll(new RegExp(`^(?:${fields}):\\s+(\\d+) kB`, 'gm'))].map(([, size]) => Number(size)));

/** Each process's folder in the sandbox's own /proc. None before it is set up, when its root is still the host's. */
function processesOf(init: number): string[] {
  const proc = `/proc/${init}/root/proc`;
  if (unlessEnded(() => statSync(proc).dev) === statSync('/proc').dev) return [];
  return namesIn(proc)
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => `${proc}/${pid}`);
}

/** A process whose first thread has ended shows its memory only under the others. */
function residentMemory(process: string): { path: string; bytes: number } {
  const read = (path: string): { path: string; bytes: number } => ({
    path,
    bytes: bytesIn(unlessEnded(() => readFileSync(`${path}/status`, 'latin1')) ?? '', 'RssAnon|RssShmem|VmSwap'),
  });
  const first = read(process);
  return first.bytes > 0 ? first : read(`${process}/task/${namesIn(`${process}/task`).at(-1)}`);
}

export async function passedProcessesOrMemory(init: number, limits: SandboxLimits): Promise<PassedLimit | undefined> {
  const processes = processesOf(init);
  // The first process is ours.
  if (processes.length - 1 > limits.processes)
    return { limit: 'processes', reason: `it ran more than ${limits.processes} processes` };

  const resident = processes.map(residentMemory);
  const room = limits.memoryBytes - memoryForFileNames(init);
  if (sum(resident.map(({ bytes }) => bytes)) <= room) return undefined;
  // That counted pages which forked processes share once for each. This is exact, and far slower.
  const shares = resident.map(({ path, bytes }) =>
    readFile(`${path}/smaps_rollup`, 'latin1').then(
      (text) => bytesIn(text, 'Pss_Anon|Pss_Shmem|SwapPss'),
      ({ code }) => (code === 'EACCES' ? bytes : 0),
    ),
  );
  if (sum(await Promise.all(shares)) <= room) return undefined;
  return { limit: 'memoryBytes', reason: `it used more than ${megabytes(limits.memoryBytes)} of memory` };
}

/** The size of a folder in memory limits its files' contents, but each file also takes about 1 kB of the kernel's. */
function memoryForFileNames(init: number): number {
  const TMPFS = 0x01021994;
  const counts = ['tmp', 'dev/shm', 'work'].map((folder) => {
    const usage = unlessEnded(() => statfsSync(`/proc/${init}/root/${folder}`));
    return usage?.type === TMPFS ? usage.files - usage.ffree : 0;
  });
  return 1024 * sum(counts);
}

/** `init` is left out once the sandbox has ended. */
export async function passedDisk(
  folders: string[],
  limits: SandboxLimits,
  init?: number,
): Promise<PassedLimit | undefined> {
  const tooMuch = { limit: 'diskBytes', reason: `its files took more than ${megabytes(limits.diskBytes)}` } as const;
  let bytes = init ? await deletedButOpen(init) : 0;
  let seen = 0;
  for (const folder of folders)
    for await (const { name, stats } of new UntrustedFolder(folder).entries()) {
      if (++seen % 500 === 0) await setImmediate();
      bytes += Math.max(SMALLEST_FILE, stats.size, stats.blocks * 512);
      if (bytes > limits.diskBytes) return tooMuch;
      if (name.split('/').length > DEEPEST_FOLDER)
        return { limit: 'diskBytes', reason: `its folders were more than ${DEEPEST_FOLDER} deep` };
    }
  return bytes > limits.diskBytes ? tooMuch : undefined;
}

/** Such files are in no listing. Those in /tmp and /dev/shm count against the size of those folders. */
async function deletedButOpen(init: number): Promise<number> {
  const sizes = new Map<string, number>();
  for (const process of processesOf(init))
    for (const fd of await readdir(`${process}/fd`).catch(() => [])) {
      const path = `${process}/fd/${fd}`;
      if (!/^\/(?!tmp\/|dev\/shm\/).* \(deleted\)$/s.test(await readlink(path).catch(() => ''))) continue;
      const stats = await stat(path).catch(() => undefined);
      if (stats) sizes.set(`${stats.dev} ${stats.ino}`, stats.blocks * 512);
    }
  return sum([...sizes.values()]);
}
