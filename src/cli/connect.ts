import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { engineOf } from '../../db/location.ts';
import { type BoardClient, CollabSkillClient } from '../client/index.ts';
import type { StudyClient } from '../client/studies-client.ts';
import { type JsonOption, jsonOption, parseUrl, withServiceOptions } from './options.ts';
import { tell } from './output.ts';

export interface ServiceOptions extends JsonOption {
  db: string;
  url?: string;
  /** For the links that a local database gives out. A service knows its own address. */
  publicUrl?: string;
  /** Modules that a local database's commands should know of. A service has its own. */
  environment?: string[];
}

export interface BoardOptions extends ServiceOptions {
  board: string;
}

const boardOption = (): Option => new Option('--board <id>', 'the board').default('main');

/** A subcommand that works on a local database or on a remote service. */
export function serviceCommand(parent: Command, usage: string, description: string): Command {
  return withServiceOptions(parent.command(usage).description(description)).addOption(jsonOption());
}

export const boardCommand: typeof serviceCommand = (...definition) =>
  serviceCommand(...definition).addOption(boardOption());

/** A subcommand that prints links, and so needs the service's public address. */
export const linkCommand: typeof serviceCommand = (...definition) =>
  serviceCommand(...definition).addOption(
    new Option('--public-url <url>', 'with --db: where the service is reached (default: 127.0.0.1, at PORT or 8787)')
      .env('COLLABSKILL_PUBLIC_URL')
      .argParser(parseUrl),
  );

export const boardLinkCommand: typeof serviceCommand = (...definition) =>
  linkCommand(...definition).addOption(boardOption());

export async function withClient<Result>(
  { db, url, publicUrl, environment }: ServiceOptions,
  use: (client: CollabSkillClient) => Promise<Result>,
): Promise<Result> {
  if (url) return use(remoteClient(url));
  // In the wrong folder, the default path would otherwise silently give an empty database.
  const isNew = engineOf(db) === 'sqlite' && !existsSync(db);
  const { client, close } = await (await import('../platform/local-client.ts')).openLocalClient(
    db,
    publicUrl ?? `http://127.0.0.1:${Number(process.env.PORT) || 8787}`,
    environment,
  );
  if (isNew) tell(`Made a new database at ${resolve(db)}`);
  try {
    return await use(client);
  } finally {
    await close();
  }
}

export function withBoard<Result>(
  options: BoardOptions,
  use: (board: BoardClient) => Promise<Result>,
): Promise<Result> {
  return withClient(options, (client) => use(client.board(options.board)));
}

export function withStudy<Result>(
  id: string,
  options: ServiceOptions,
  use: (study: StudyClient) => Promise<Result>,
): Promise<Result> {
  return withClient(options, (client) => use(client.studies.study(id)));
}

export function remoteClient(
  url: string,
  send: (address: string, init: RequestInit) => Promise<Response> = fetch,
): CollabSkillClient {
  const key = process.env.COLLABSKILL_KEY?.trim();
  return new CollabSkillClient({
    url,
    key,
    async fetch(address, init) {
      const response = await send(address, init).catch((error: Error & { cause?: Error }) => {
        throw new Error(`Cannot reach ${url}: ${error.cause?.message || error.message}`);
      });
      if (response.status === 401 && !key) throw new Error('This needs a key. Put it in the variable COLLABSKILL_KEY.');
      return response;
    },
  });
}
