import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { readJsonFile } from '../../files/json-records.ts';
import { LOG_FILES } from './session.ts';

const conditionsSchema = z.object({
  /** A hash of the cases. */
  cases: z.string().optional(),
  /** The folder or the id of its bank task. */
  source: z.string().optional(),
  /** In a sweep, the id that it gave the agent. */
  agentId: z.string().optional(),
  rules: z.string().optional(),
  judge: z.string().optional(),
  maxSteps: z.int().optional(),
  turnTaking: z.boolean().optional(),
  team: z
    .array(
      z.looseObject({
        name: z.string(),
        model: z.string().optional(),
        agent: z.string().optional(),
        showExample: z.boolean().optional(),
        userControl: z.boolean().optional(),
      }),
    )
    .catch([]),
});

export interface Run {
  name: string;
  /** The folder that holds the sessions. */
  results: string;
  /** The sessions' paths, in order of case. */
  sessions: string[];
  /** The scoring rules that its stored scores follow. */
  rules: string;
  /** `run.json`, which only `simulate` is sure to write. */
  conditions?: z.output<typeof conditionsSchema>;
}

/** Hidden files, and the attempts that the effort-scaling runner sets aside. */
const IGNORED = /^\.|^__|_\d+_old|\.del/;
/** What Co-Gym's analysis scripts leave beside the sessions. */
const ANALYSES = /(_eval|_score|_results?|^run|^summary)\.json$/;

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

function sessionsIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !IGNORED.test(name));
  const hasLog = (name: string): boolean => LOG_FILES.some((file) => existsSync(join(folder, name, file)));
  const folders = entries.filter(
    (entry) => !entry.isFile() && ((/^env_/.test(entry.name) && entry.name !== 'env_config_tmp') || hasLog(entry.name)),
  );
  const files = entries.filter(({ name }) => name.endsWith('.json') && !ANALYSES.test(name));
  const sessions = folders.length > 0 || hasLog('.') ? folders : files;
  return sessions.map(({ name }) => join(folder, name)).sort(inOrder);
}

function findRun(path: string): Run {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${path}.`);
  const folder = realpathSync(path);
  const results = existsSync(join(folder, 'results')) ? join(folder, 'results') : folder;
  const root = basename(results) === 'results' ? dirname(results) : results;
  const sessions = sessionsIn(results);
  if (sessions.length === 0)
    throw new Error(
      `${path} holds no sessions. Name a run's folder, whose results folder has a folder for each session.`,
    );
  const file = join(root, 'run.json');
  const conditions = existsSync(file) ? readJsonFile(file, conditionsSchema) : undefined;
  const isOurs = conditions || sessions.some((session) => existsSync(join(session, 'session.json')));
  return {
    name: basename(root),
    results,
    sessions,
    rules: conditions?.rules ?? (isOurs ? 'standard' : 'cogym'),
    conditions,
  };
}

/** Each path is a run's folder or its `results` folder. Runs are named for their folders, and numbered if that repeats. */
export function findRuns(paths: string[]): Run[] {
  const runs = [...new Map(paths.map(findRun).map((run) => [run.results, run])).values()];
  const taken = new Set<string>();
  return runs.map((run) => {
    let { name } = run;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${run.name}-${copy}`;
    taken.add(name.toLowerCase());
    return { ...run, name };
  });
}
