// Installs and builds whatever is missing or out of date. Plain JavaScript, since nothing may be installed yet.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

const run = (command, stdio) => execSync(command, { stdio, env: { ...process.env, COLLABSKILL_SKIP_PREPARE: '1' } });

/** Runs `command` unless `stamp` shows that it has run on these same inputs. With no stamp, `isDone` may show it. */
function ensure(stamp, inputs, command, isDone = () => false) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const wanted = hash.digest('hex');
  if (existsSync(stamp) ? readFileSync(stamp, 'utf8') !== wanted : !isDone()) run(command, ['ignore', 2, 2]);
  writeFileSync(stamp, wanted);
}

/** Someone who has just run `npm install` should not wait for SQLite to compile again. */
function isInstalled() {
  try {
    run('npm ls --include=dev', 'ignore');
    createRequire(import.meta.url)('better-sqlite3')(':memory:').close();
    return true;
  } catch {
    return false;
  }
}

ensure('node_modules/.stamp', ['package-lock.json'], 'npm ci --include=dev', isInstalled);
ensure(
  'dist/.stamp',
  ['package.json', 'package-lock.json', 'src', 'db', 'tasks', 'leaderboard-ui', 'scripts/build.ts'],
  'npm run build',
);
