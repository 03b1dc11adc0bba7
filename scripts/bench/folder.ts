import { hash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesOnDisk } from '../../src/gym/folder/bytes-on-disk.ts';
import { WorkingCopy } from '../../src/gym/folder/mirror.ts';
import type { FileEntry } from '../../src/gym/runtime/files.ts';
import { MirroredFolder } from '../../src/platform/sandbox/mirrored-folder.ts';
import { type Benchmark, type Comparison, median, medianSeconds, withScratch } from './harness.ts';

const [FILES, ROUNDS] = [1_000, 15];

/** A snapshot looks at each file's stamp, so its lead grows with the files' size. */
export const folder: Benchmark = async () => [
  ...(await withScratch((scratch) => snapshots(scratch, 400_000, false))),
  ...(await withScratch((scratch) => snapshots(scratch, 100_000, true))),
  ...(await withScratch((scratch) => snapshots(scratch, 4_000, false))),
];

async function snapshots(scratch: string, size: number, hasTarget: boolean): Promise<Comparison[]> {
  const store = bytesOnDisk(scratch);
  const files: Record<string, FileEntry> = {};
  for (let at = 0; at < FILES; at++) files[`part-${at % 10}/file-${at}.bin`] = await store.put([randomBytes(size)]);
  const paths = Object.keys(files);
  const disk = await MirroredFolder.create();
  try {
    const copy = new WorkingCopy(disk, store);
    await copy.update(files);
    const [ours, peer]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      writeFileSync(join(disk.path, paths[round]), randomBytes(size));
      ours.push(await medianSeconds(1, async () => copy.markSaved((await copy.snapshot(files)).changes)));
      peer.push(await medianSeconds(1, () => paths.map((path) => hash('sha256', readFileSync(join(disk.path, path))))));
    }
    const [share, stored] = [median(ours) / median(peer), (readdirSync(scratch).length - FILES) / ROUNDS];
    const milliseconds = (seconds: number[]): string => `${(1000 * median(seconds)).toFixed(1)} ms`;
    return [
      {
        name: `snapshot of 1,000 files of ${size / 1000} kB, one changed`,
        ours: milliseconds(ours),
        peer: `hashing them all ${milliseconds(peer)}`,
        result: `${share.toFixed(3)} of it, ${stored} stored`,
        ...(hasTarget && { target: '≤ 0.1, 1 stored', met: share <= 0.1 && stored === 1 }),
      },
    ];
  } finally {
    await disk.dispose();
  }
}
