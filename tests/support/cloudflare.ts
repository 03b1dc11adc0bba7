import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

export const FIRST_KEY = 'a-first-key-of-thirty-two-characters';

/** Keeps Wrangler and Miniflare off the network. */
const OFFLINE = { WRANGLER_SEND_METRICS: 'false', CLOUDFLARE_CF_FETCH_ENABLED: 'false', WRANGLER_HIDE_BANNER: 'true' };

/** What `wrangler deploy` would upload, for wrangler.toml's own entry point or for another. */
export async function bundleWorker(folder, entry = []) {
  const args = ['node_modules/wrangler/bin/wrangler.js', 'deploy', ...entry, '--dry-run', '--outdir', folder];
  const env = { ...process.env, ...OFFLINE, WRANGLER_LOG_PATH: join(folder, 'log') };
  return (await promisify(execFile)(process.execPath, args, { env })).stdout;
}

/** Runs a bundle in Miniflare with the bindings that wrangler.toml declares. */
export async function startWorker(script, { bindings, ...options } = {}) {
  Object.assign(process.env, OFFLINE);
  const { Miniflare } = await import('miniflare');
  const { workerOptions } = (await import('wrangler')).unstable_getMiniflareWorkerOptions('wrangler.toml');
  const miniflare = new Miniflare({
    ...workerOptions,
    bindings: { ...workerOptions.bindings, FIRST_KEY, ...bindings },
    modules: [
      { type: 'ESModule', path: script },
      ...readdirSync(dirname(script))
        .filter((name) => name.endsWith('.wasm'))
        .map((name) => ({ type: 'CompiledWasm', path: join(dirname(script), name) })),
    ],
    modulesRoot: '/',
    cf: false,
    host: '127.0.0.1',
    handleRuntimeStdio: (...streams) => streams.map((stream) => stream.resume()),
    ...options,
  });
  return { url: (await miniflare.ready).origin, stop: () => miniflare.dispose() };
}
