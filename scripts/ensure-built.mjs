// Installs and builds whatever is missing or out of date. Plain JavaScript, since nothing may be installed yet.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

/** Runs `command` unless `stamp` shows that it has run on these same inputs. */
function ensure(stamp, inputs, command) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const wanted = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  execSync(command, { stdio: ['ignore', 2, 2], env: { ...process.env, COLLABSKILL_SKIP_PREPARE: '1' } });
  writeFileSync(stamp, wanted);
}

ensure('node_modules/.stamp', ['package-lock.json'], 'npm ci --include=dev');
ensure(
  'dist/.stamp',
  ['package.json', 'package-lock.json', 'src', 'db', 'leaderboard-ui', 'scripts/build.ts'],
  'npm run build',
);
