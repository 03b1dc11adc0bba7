import { SqlLiveStore } from '../../db/live-store.ts';
import { SqlTrialStore } from '../../db/trial-store.ts';
import { liveRoutes } from '../http/routes/live/index.ts';
import { trialRoutes } from '../http/routes/trials.ts';
import { LiveFolders } from '../live/folders.ts';
import { LIVE_DEFAULTS } from '../live/limits.ts';
import { Live } from '../live/live.ts';
import type { RecordingOptions } from '../live/results.ts';
import { type LiveTasks, studyTasks } from '../live/study-tasks.ts';
import { seededRandom } from '../rating/random.ts';
import { type ServedSuite, Suites } from '../trials/suites.ts';
import { Trials } from '../trials/trials.ts';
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
  /** Opened from the files that the operator named on starting the server. No request can add one. */
  suites?: ServedSuite[];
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
  const trialStore = new SqlTrialStore(database);
  const suites = new Suites(settings.suites ?? [], {
    trials: trialStore,
    host,
    tokenLimit: tokens,
    seededRandom,
    bytesOf: (id) => folders.bytesOf(id),
  });
  const services = {
    store,
    catalog,
    suites,
    host,
    limits: { sessions, sandboxes, tokens },
    removeAgentFolders,
    onError,
  };
  const live = new Live(services, files, folders, recording);
  installation.boards.workerErasers.push((worker, board) => live.eraseWorker(worker, board));
  installation.evidence.consentIn.live = async (id) => (await store.session(id))?.showsFiles === true;

  await suites.tieBoards(installation.boards);
  const trials = new Trials({ store: trialStore, sessions: store, live, suites, host, scheduler: recording.scheduler });

  return {
    routes: { ...liveRoutes(live), Trials: trialRoutes(trials) },
    tasks: studyTasks(live),
    stop: () => live.stop(),
  };
}
