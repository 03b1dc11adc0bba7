import { appendFileSync, closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readJsonFile, readJsonRecords } from '../../files/json-records.ts';
import { readTextFile } from '../../files/text-file.ts';
import { writeJson } from '../../files/write-json.ts';
import { TokenBudget } from '../../llm/budget.ts';
import { connect, type ModelConnection } from '../../llm/connect.ts';
import type { Model } from '../../llm/model.ts';
import { bytesOnDisk } from '../folder/bytes-on-disk.ts';
import { cogymLines } from '../runtime/cogym-log.ts';
import type { Environment } from '../runtime/environment.ts';
import type { SessionEvent, Sink } from '../runtime/events.ts';
import { differences, type FileList, type SessionBytes } from '../runtime/files.ts';
import type { Json } from '../runtime/json.ts';
import { parseLog } from '../runtime/replay.ts';
import {
  type Deliverable,
  jsonLine,
  resultFiles,
  SESSION_FORMAT,
  type SessionRecord,
  tokenUsage,
} from './result-files.ts';

export type LogFormat = 'compact' | 'cogym';

const recordSchema = z.looseObject({
  format: z.literal(SESSION_FORMAT.format),
  version: z.literal(SESSION_FORMAT.version),
});

const callSchema = z.object({ usage: z.object({ input: z.number(), output: z.number() }) });

/** The folder of one session. Writes are synchronous, so what has happened is on file even if the process is killed. */
export class SessionFiles {
  readonly #tokens = new Map<string, { lm: string; count: TokenBudget }>();

  constructor(readonly folder: string) {}

  /** Every version of the shared files, if the deliverable is files. */
  get bytes(): SessionBytes {
    return bytesOnDisk(this.#path('files'));
  }

  /** Copies the files that the team added or changed, under their own names. */
  async saveDelivered(first: FileList, last: FileList): Promise<void> {
    for (const { path, after } of differences(first, last)) {
      if (!after) continue;
      mkdirSync(dirname(this.#path('delivered', path)), { recursive: true });
      await writeFile(this.#path('delivered', path), this.bytes.read(after.hash));
    }
  }

  /** Co-Gym's lines take the usual name if they are asked for, and our log then goes beside them. */
  openLog(format: LogFormat, environment: Environment): { sink: Sink; close(): void } {
    mkdirSync(this.folder, { recursive: true });
    const writers: Record<string, (event: SessionEvent) => unknown> =
      format === 'cogym'
        ? { compact_log: (event) => event, event_log: cogymLines(environment) }
        : { event_log: (event) => event };
    const files = Object.entries(writers).map(([name, lineOf]) => ({
      lineOf,
      file: openSync(this.#path(`${name}.jsonl`), 'wx'),
    }));
    return {
      sink(event) {
        for (const { lineOf, file } of files) {
          const line = lineOf(event);
          if (line) appendFileSync(file, jsonLine(line));
        }
      },
      close: () => files.map(({ file }) => closeSync(file)),
    };
  }

  readLog(): SessionEvent[] {
    const beside = this.#path('compact_log.jsonl');
    return parseLog(readTextFile(existsSync(beside) ? beside : this.#path('event_log.jsonl')));
  }

  /** A model whose calls are stored in the folder of `owner`. */
  modelFor(owner: string, connection: ModelConnection | undefined): Model | undefined {
    if (!connection) return undefined;
    const count = new TokenBudget();
    const history = this.#path(owner, 'llm_call_history.jsonl');
    // A judge may have been called by an earlier run.
    if (existsSync(history)) for (const { usage } of readJsonRecords(history, callSchema)) count.spend(usage);
    this.#tokens.set(owner, { lm: connection.id, count });
    return connect(connection, (call) => {
      count.spend(call.usage);
      mkdirSync(this.#path(owner), { recursive: true });
      appendFileSync(history, jsonLine(call));
    });
  }

  /** Adds the owner's model and tokens to its `info`. A program that calls a model by itself may have written them. */
  saveRecords(owner: string, { info, ...others }: Record<string, Json> = {}): void {
    const { lm, count } = this.#tokens.get(owner) ?? {};
    if (info === undefined && !existsSync(this.#path(owner))) return;
    const token_usage = tokenUsage(count?.spent ?? { input: 0, output: 0 });
    const written = token_usage.prompt_tokens > 0 ? {} : this.#writtenInfo(owner);
    mkdirSync(this.#path(owner), { recursive: true });
    const all = { ...others, info: { lm, token_usage, ...written, ...(info as object) } };
    for (const [name, value] of Object.entries(all))
      writeJson(this.#path(owner, `${name.replace(/[^\w-]/g, '_')}.json`), value);
  }

  saveResult(record: SessionRecord, deliverable: Deliverable): void {
    for (const [name, value] of Object.entries(resultFiles(record, deliverable))) writeJson(this.#path(name), value);
  }

  readResult(): SessionRecord | undefined {
    const path = this.#path('session.json');
    return existsSync(path) ? (readJsonFile(path, recordSchema) as unknown as SessionRecord) : undefined;
  }

  #writtenInfo(owner: string): object {
    try {
      return readJsonFile(this.#path(owner, 'info.json'), z.looseObject({}));
    } catch {
      // There is none, or its program was stopped while writing it.
      return {};
    }
  }

  #path(...names: string[]): string {
    return join(this.folder, ...names);
  }
}
