import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/**
 * Refuses to start while another process of this machine may be playing the same sessions, since each would take the
 * other's for unfinished. The mark of a process that was killed is cleared. Call the result to release.
 */
export function holdShard(out: string, [index, count]: [number, number]): () => void {
  const folder = join(out, 'playing');
  const [host, own] = [encodeURIComponent(hostname()), `${index}-of-${count}`];
  const mark = join(folder, `${own}.${process.pid}.${host}`);
  const release = (): void => rmSync(mark, { force: true });
  mkdirSync(folder, { recursive: true });
  // Written before the others are read, so that two which start together cannot both miss the other.
  writeFileSync(mark, '');

  for (const name of readdirSync(folder)) {
    const [, shard, of, pid, machine] = /^(\d+-of-(\d+))\.(\d+)\.(.*)$/.exec(name) ?? [];
    if (machine !== host || join(folder, name) === mark) continue;
    if (Number(pid) === process.pid || !isRunning(Number(pid))) rmSync(join(folder, name), { force: true });
    else if (shard === own || Number(of) !== count) {
      release();
      throw new Error(
        `Process ${pid} is playing these sessions. Wait for it, or if it is no sweep, delete ${join(folder, name)}.`,
      );
    }
  }
  return release;
}
