import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';
import { MODEL_NAMES, MODELS, PAPER_MODEL } from '../src/rating/models.ts';

/** The server sends these as they are, and spends no time compressing. */
const gzipAssets: Plugin = {
  name: 'gzip-assets',
  writeBundle({ dir }) {
    const assets = join(dir as string, 'assets');
    for (const name of readdirSync(assets).filter((file) => /\.(js|css)$/.test(file))) {
      writeFileSync(join(assets, `${name}.gz`), gzipSync(readFileSync(join(assets, name))));
    }
  },
};

export default defineConfig({
  plugins: [gzipAssets],
  // For the environments' panels, which lie outside this folder and its tsconfig.
  oxc: { jsx: { importSource: 'preact' } },
  // The models' labels are inlined, since importing their table would bundle the mathematics too.
  define: {
    RATING_MODELS: MODEL_NAMES.map((name) => ({ name, isPaper: name === PAPER_MODEL, ...MODELS[name].labels })),
  },
  // The console runs the commands' readers of files, which use these two.
  resolve: {
    alias: {
      'node:path': 'pathe',
      'node:crypto': fileURLToPath(new URL('src/pages/console/import/node-crypto.ts', import.meta.url)),
    },
  },
  worker: { format: 'es' },
  // No data: URLs, which the content security policy forbids.
  build: { outDir: '../dist/site', emptyOutDir: true, assetsInlineLimit: 0, license: { fileName: 'LICENSES.md' } },
});
