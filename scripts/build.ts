import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build as bundle } from 'esbuild';
import { build as buildSite } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { FONT_FILES } from '../src/http/sharing/styles.ts';

rmSync('dist', { recursive: true, force: true });

// Dependencies stay outside, but for those whose hundreds of small files would slow the start of every command.
// mathjs is no dependency: it takes over a second to load, so the little that we use is bundled too.
// So are culori, and pdf-lib, which loads only when a PDF is released.
const BUNDLED = ['kysely', 'diff'];
await bundle({
  entryPoints: {
    index: 'src/index.ts',
    client: 'src/client/index.ts',
    gym: 'src/gym/index.ts',
    logs: 'src/transcripts/index.ts',
    cli: 'src/cli/main.ts',
    'job-thread': 'src/platform/job-thread.ts',
    'document-process': 'src/platform/document-process.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  logLevel: 'warning',
});

await buildSite({ root: 'leaderboard-ui', logLevel: 'warn' });

// The server draws embeds and link previews in the site's font.
for (const name of FONT_FILES)
  cpSync(`node_modules/@fontsource-variable/inter/files/${name}`, `dist/site/assets/${name}`);

// The evaluation report's page, which `evaluate` writes into each report whole.
await bundle({
  entryPoints: { report: 'leaderboard-ui/src/report/main.tsx' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'iife',
  banner: {
    js: '/* Holds Preact (MIT), and Observable Plot and D3 (ISC). See dist/site/LICENSES.md in collabskill. */',
  },
  logLevel: 'warning',
});

// What is bundled takes its licence along. Vite lists those of the site's scripts itself, but not of its web worker.
const NOTICES = [
  ...BUNDLED.map((name) => `${name}/LICENSE`),
  'mathjs/LICENSE',
  'mathjs/NOTICE',
  'typed-function/LICENSE',
  '@babel/runtime/LICENSE',
  'pdf-lib/LICENSE.md',
  '@pdf-lib/standard-fonts/LICENSE.md',
  '@pdf-lib/upng/LICENSE',
  'pako/LICENSE',
  ...['fflate', 'papaparse', 'pathe', 'read-excel-file', 'saxen', 'smol-toml', 'zod'].map((name) => `${name}/LICENSE`),
  'culori/LICENSE',
  '@fontsource-variable/inter/LICENSE',
];
writeFileSync(
  'dist/LICENSES.txt',
  NOTICES.map((path) => `${path}\n\n${readFileSync(`node_modules/${path}`, 'utf8')}`).join('\n\n'),
);

if (!process.argv.includes('--no-types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'scripts/tsconfig.types.json'], { stdio: 'inherit' });
}
