import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { pathFault } from '../../gym/folder/protocol.ts';

/** The run folders that it wrote. */
export async function unzipRuns(zip: Blob, out: string): Promise<string[]> {
  const files = Object.entries(unzipSync(new Uint8Array(await zip.arrayBuffer())));
  for (const [name, bytes] of files) {
    const [own, ...delivered] = name.split('/delivered/');
    if (!/^\w[\w.-]*(\/\w[\w.-]*)+$/.test(own) || (delivered.length > 0 && pathFault(delivered.join('/delivered/'))))
      throw new Error(`The service sent a file named ${name}.`);
    mkdirSync(dirname(join(out, name)), { recursive: true });
    writeFileSync(join(out, name), bytes, { mode: 0o600 });
  }
  return [...new Set(files.map(([name]) => join(out, name.split('/')[0])))];
}
