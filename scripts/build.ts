import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build as bundle } from 'esbuild';
import { build as buildSite } from 'vite';
import manifest from '../package.json' with { type: 'json' };

rmSync('dist', { recursive: true, force: true });

// Dependencies stay outside. mathjs is not one: it takes over a second to load, so the little that we use is bundled.
await bundle({
  entryPoints: {
    index: 'src/index.ts',
    client: 'src/client/index.ts',
    gym: 'src/gym/index.ts',
    cli: 'src/cli/main.ts',
    'job-thread': 'src/platform/job-thread.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies),
  logLevel: 'warning',
});

await buildSite({ root: 'leaderboard-ui', logLevel: 'warn' });
copyFileSync('node_modules/mathjs/LICENSE', 'dist/mathjs.LICENSE.txt');
copyFileSync('node_modules/@fontsource-variable/inter/LICENSE', 'dist/site/inter.LICENSE.txt');

if (!process.argv.includes('--no-types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'scripts/tsconfig.types.json'], { stdio: 'inherit' });
}
