import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../core/hash.ts';
import { isoTime } from '../core/time.ts';
import { readJsonFile } from '../files/json-records.ts';
import { LARGEST_TEXT, readBytes } from '../files/text-file.ts';
import { countEffort, type TranscriptEffort } from './effort.ts';
import { lenient, modelName, optionalText, type ReadOptions, sumTokens, tokenCount } from './format.ts';
import { FORMATS, type IdentifiedLog, identify, readTranscript } from './read-transcript.ts';
import { sessionLog } from './session-log.ts';
import { SubagentLogs } from './subagent-logs.ts';
import type { Transcript } from './transcript.ts';

export interface FoundTranscript {
  path: string;
  /** A log that names no session is given an id from its content. */
  transcript: Transcript & { id: string };
}

export interface FindOptions extends ReadOptions {
  /** Is told of what is left out, and of damaged logs. */
  warn?(message: string): void;
  /** A folder that is not searched. */
  except?: string;
}

export interface EffortRow extends TranscriptEffort {
  id: string;
  /** When the session ended, in ISO 8601. */
  date: string | null;
  /** The model, or the agent's own name if the log names no model. */
  agent: string;
  path: string;
}

/** In the order of preference: Co-Gym's lines may have taken the usual name. */
const SESSION_LOGS = ['compact_log.jsonl', 'event_log.jsonl'];
const NEVER_LOGS = new Set(['node_modules', '.git']);

const list = (items: string[], type: Intl.ListFormatType): string =>
  new Intl.ListFormat('en-GB', { type }).format(items);

const TITLES = list(
  FORMATS.map(({ title }) => title),
  'disjunction',
);
const WHERE_TO_GET = `Logs are kept in ${list(
  FORMATS.flatMap(({ folder }) => folder ?? []),
  'conjunction',
)}.`;

const readLogBytes = (path: string): Buffer => readBytes(path, { mostBytes: LARGEST_TEXT, whereToGet: WHERE_TO_GET });

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/**
 * The sessions in some files and folders, one at a time, each with its sub-agents. A session that is in several files
 * comes again only if that copy ends later, so keep the last of each id. It throws if a path holds no log.
 *
 * @example
 * for (const { path, transcript } of findTranscripts(['logs'])) console.log(path, transcript.steps.length);
 */
export function* findTranscripts(paths: string[], options: FindOptions = {}): Generator<FoundTranscript> {
  const { warn = () => {} } = options;
  const reader = new LogReader(options);
  const kept = new Map<string, { path: string; endedAt: number }>();

  for (const found of reader.readAll(paths)) {
    const { path, transcript } = found;
    const { id, endedAt = 0, damagedLines } = transcript;
    const earlier = kept.get(id);
    const isLater = !earlier || endedAt > earlier.endedAt;
    if (earlier)
      warn(`${isLater ? earlier.path : path} is left out: ${isLater ? path : earlier.path} holds the same session.`);
    if (!isLater) continue;
    if (damagedLines) warn(`The counts of ${path} may be too low. Damaged lines that were left out: ${damagedLines}.`);
    kept.set(id, { path, endedAt });
    yield found;
  }
}

/**
 * A row for each session in some files and folders, oldest first.
 *
 * @example
 * effortRows(['logs']).map(({ id, date, model, humanTurns }) => [id, date, model, humanTurns]);
 */
export function effortRows(paths: string[], { warn }: Pick<FindOptions, 'warn'> = {}): EffortRow[] {
  const rows = new Map<string, EffortRow>();
  for (const { path, transcript } of findTranscripts(paths, { warn, isCountOnly: true })) {
    const { id, endedAt, model, agent } = transcript;
    const date = endedAt === undefined ? null : isoTime(endedAt);
    rows.set(id, { id, date, agent: model ?? agent.name, ...countEffort(transcript), path });
  }
  return [...rows.values()].sort((a, b) => (a.date ?? '').localeCompare(b.date ?? ''));
}

function isFirstVisit(path: string, visited: Set<string>): boolean {
  const { size } = visited;
  return visited.add(realpathSync(path)).size > size;
}

class LogReader {
  readonly #options: FindOptions;
  readonly #subagents = new SubagentLogs();
  /** The sessions' logs so far, since one path may be inside another. */
  readonly #files = new Set<string>();
  /** Sub-agents' logs that were added to their sessions. */
  readonly #claimed = new Set<string>();
  readonly #unclaimed: string[] = [];

  constructor(options: FindOptions) {
    this.#options = options;
  }

  *readAll(paths: string[]): Generator<FoundTranscript> {
    // A shell's `*.jsonl` names sub-agents' logs with their sessions', so those wait until it is known whose they are.
    const namedSubagents: string[] = [];
    for (const path of paths) {
      if (isFolder(path)) {
        yield* this.#readFolder(path);
        continue;
      }
      const bytes = readLogBytes(path);
      const log = identify(bytes);
      if (!log) throw new Error(`${path} is not a log of ${TITLES}, or is damaged. ${WHERE_TO_GET}`);
      if (log.header.isSubagent) namedSubagents.push(path);
      else if (isFirstVisit(path, this.#files)) yield this.#read(path, bytes, log);
    }
    for (const path of namedSubagents) {
      if (this.#claimed.has(resolve(path))) continue;
      const bytes = readLogBytes(path);
      const log = identify(bytes);
      if (log && isFirstVisit(path, this.#files)) yield this.#read(path, bytes, log);
    }
    for (const path of this.#unclaimed)
      if (!this.#claimed.has(resolve(path)))
        this.#options.warn?.(`${path} is left out: it is a sub-agent's, and its session was not found.`);
  }

  *#readFolder(folder: string): Generator<FoundTranscript> {
    const visited = new Set<string>();
    const others: string[] = [];
    let logs = 0;
    for (const path of this.#filesUnder(folder, visited)) {
      const found = this.#orWarn(path, () => {
        const bytes = readLogBytes(path);
        const log = identify(bytes);
        if (!log) others.push(path);
        else if (log.header.isSubagent) this.#unclaimed.push(path);
        return log?.header.isSubagent === false ? this.#read(path, bytes, log) : undefined;
      });
      if (!found) continue;
      logs++;
      if (isFirstVisit(path, this.#files)) yield found;
    }
    if (logs === 0) throw new Error(`${folder} holds no session of ${TITLES}. ${WHERE_TO_GET}`);
    const more = others.length > 1 ? `, and so are ${others.length - 1} more` : '';
    if (others.length > 0) this.#options.warn?.(`${others[0]} is left out as no log, or a damaged one${more}.`);
  }

  /** `visited` keeps a link from leading in a circle. */
  *#filesUnder(folder: string, visited: Set<string>): Generator<string> {
    const { except } = this.#options;
    if (!isFirstVisit(folder, visited)) return;
    if (except && existsSync(except) && realpathSync(except) === realpathSync(folder)) return;
    const names = this.#orWarn(folder, () => readdirSync(folder).sort()) ?? [];
    // The rest of a session's folder is the team's work, and the rest of a run's is what was set aside.
    const log = SESSION_LOGS.find((name) => names.includes(name));
    const wanted = log ? [log] : names.includes('run.json') && names.includes('results') ? ['results'] : names;
    for (const name of wanted.filter((entry) => !NEVER_LOGS.has(entry))) {
      const path = join(folder, name);
      const stats = this.#orWarn(path, () => statSync(path));
      if (stats?.isDirectory()) yield* this.#filesUnder(path, visited);
      else if (stats?.isFile() && /\.jsonl?$/i.test(name)) yield path;
    }
  }

  #read(path: string, bytes: Uint8Array, { format, header: { id } }: IdentifiedLog): FoundTranscript {
    // Only an agent that keeps a folder of logs puts its sub-agents' in files of their own.
    const files = id !== undefined && format.folder ? this.#subagents.of(path, id) : [];
    for (const file of files) this.#claimed.add(file);
    function* subagentLogs(): Generator<Uint8Array> {
      for (const file of files) yield readLogBytes(file);
    }
    const transcript = readTranscript(bytes, subagentLogs(), this.#options) as Transcript;
    if (id) return { path, transcript: { ...transcript, id } };
    const hash = sha256(bytes).slice(0, 16);
    if (format !== sessionLog || !SESSION_LOGS.includes(basename(path)))
      return { path, transcript: { ...transcript, id: `${transcript.format}-${hash}` } };
    const folder = dirname(resolve(path));
    return { path, transcript: { ...withAgentsInfo(transcript, folder), id: `${basename(folder)}-${hash}` } };
  }

  /** One file that cannot be read does not stop the search of a folder. */
  #orWarn<Value>(path: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      this.#options.warn?.(`${path} is left out: ${(error as Error).message}`);
      return undefined;
    }
  }
}

const infoSchema = z.object({
  lm: modelName,
  agent_version: optionalText,
  token_usage: lenient(z.object({ prompt_tokens: tokenCount, completion_tokens: tokenCount })),
});

/** Our log holds no model or tokens. Each agent's are in its own folder, beside the log. */
function withAgentsInfo(transcript: Transcript, folder: string): Transcript {
  const members = new Set(transcript.steps.flatMap(({ source, member }) => (source === 'agent' ? (member ?? []) : [])));
  const infos = readdirSync(folder)
    .filter((name) => members.has(name) && existsSync(join(folder, name, 'info.json')))
    .map((name) => readJsonFile(join(folder, name, 'info.json'), infoSchema));
  const spent = infos.flatMap(({ token_usage: usage }) =>
    usage ? { input: usage.prompt_tokens, cached: 0, output: usage.completion_tokens } : [],
  );
  return {
    ...transcript,
    agent: { ...transcript.agent, version: infos[0]?.agent_version },
    model: infos[0]?.lm,
    tokens: sumTokens(spent),
  };
}
