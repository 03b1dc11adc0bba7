import { SqlLiveStore } from '../../db/live-store.ts';
import { liveRoutes } from '../http/routes/live/index.ts';
import { LiveFolders } from '../live/folders.ts';
import { LIVE_DEFAULTS } from '../live/limits.ts';
import { Live } from '../live/live.ts';
import type { RecordingOptions } from '../live/results.ts';
import { type LiveTasks, studyTasks } from '../live/study-tasks.ts';
import { removeAgentFolders } from './agents/agent-folders.ts';
import type { Feature, Log } from './feature.ts';
import type { Installation } from './installation.ts';
import { openReader } from './judges.ts';
import { type CatalogSettings, openCatalog } from './live-catalog.ts';
import { liveFolder } from './live-folder.ts';
import type { TaskBankFeature } from './task-bank.ts';

export interface LiveSettings extends CatalogSettings {
  liveSessions?: number;
  liveSandboxes?: number;
  liveTokens?: number;
}

export interface LiveFeature extends Omit<Feature, 'start'> {
  tasks: LiveTasks;
}

export async function openLive(
  installation: Installation,
  bank: TaskBankFeature,
  settings: LiveSettings,
  log: Log,
  recording: RecordingOptions,
): Promise<LiveFeature> {
  const { database, host, files } = installation;
  const store = new SqlLiveStore(database);
  const warn = (message: string): void => log.info({ problem: message }, 'a shared folder had a problem');
  const folders = new LiveFolders(store, files, openReader(warn));
  const catalog = await openCatalog(settings, files, {
    ...liveFolder(bank, warn),
    bytesOf: (id) => folders.bytesOf(id),
  });
  const { liveSessions: sessions = LIVE_DEFAULTS.sessions, liveTokens: tokens = LIVE_DEFAULTS.tokens } = settings;
  const { liveSandboxes: sandboxes = LIVE_DEFAULTS.sandboxes } = settings;
  const onError = (err: unknown): void => log.error({ err }, 'a live session failed');
  const services = { store, catalog, host, limits: { sessions, sandboxes, tokens }, removeAgentFolders, onError };
  const live = new Live(services, files, folders, recording);
  installation.boards.workerErasers.push((worker, board) => live.eraseWorker(worker, board));
  installation.evidence.consentIn.live = async (id) => (await store.session(id))?.showsFiles === true;

  return {
    routes: liveRoutes(live),
    tasks: studyTasks(live),
    stop: () => live.stop(),
  };
}
