import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One figure of ours, beside a peer's from the same run. */
export interface Comparison {
  name: string;
  ours: string;
  peer: string;
  /** What the target is stated in, such as "3.4× faster". */
  result: string;
  /** Absent for a figure that is only reported. */
  target?: string;
  met?: boolean;
}

export type Benchmark = () => Promise<Comparison[]>;

/** The median of several timings of `work`, in seconds. */
export async function medianSeconds(runs: number, work: () => unknown): Promise<number> {
  const seconds: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    seconds.push((performance.now() - start) / 1000);
  }
  return median(seconds);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Thrown when a peer or a data set is not on this machine. The run names it and goes on. */
export class Unavailable extends Error {}

export function dataFolder(): string {
  const folder = process.env.COLLABSKILL_TEST_DATA;
  if (!folder) throw new Unavailable('set COLLABSKILL_TEST_DATA to the folder of reference data');
  return folder;
}

/** An empty folder, for as long as `use` takes. */
export function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'collabskill-bench-'));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}
