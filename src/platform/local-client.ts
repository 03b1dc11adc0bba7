import { openDatabase } from '../../db/open.ts';
import { OPERATOR } from '../board/access/caller.ts';
import { runInline } from '../board/leaderboard/jobs/index.ts';
import { CollabSkillClient } from '../client/index.ts';
import { createApp } from '../http/app.ts';
import { openFeatures } from './features.ts';
import { openInstallation } from './installation.ts';
import { nodeHost } from './node-host.ts';

const ignore = (): void => {};

/** A client that calls the API in this process, as the operator, so that commands treat local and remote boards alike. */
export async function openLocalClient(
  db: string,
  publicUrl = 'http://127.0.0.1:8787',
  environment: string[] = [],
): Promise<{ client: CollabSkillClient; close(): Promise<void> }> {
  const installation = await openInstallation(await openDatabase(db), nodeHost, runInline);
  const { boards, keys, attempts, close } = installation;
  const rethrow = ({ err }: { err?: unknown }): never => {
    throw err;
  };
  const log = { debug: ignore, info: ignore, error: rethrow };
  const { routes } = await openFeatures(installation, { environment }, log);
  const app = createApp({
    boards,
    keys,
    applications: installation.applications,
    attempts,
    evidence: installation.evidence,
    siteSettings: installation.siteSettings,
    log,
    routes,
    publicUrl,
    now: Date.now,
    addressOf: () => '',
    trustedCaller: OPERATOR,
  });
  return {
    client: new CollabSkillClient({ url: 'http://localhost', fetch: (path, init) => app.request(path, init) }),
    close,
  };
}
