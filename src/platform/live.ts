import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SqlLiveStore } from '../../db/live-store.ts';
import type { FileStore } from '../files/store.ts';
import { lineAgent } from '../gym/members/line-agent.ts';
import { liveRoutes } from '../http/routes/live/index.ts';
import { Catalog, type CatalogOptions } from '../live/catalog.ts';
import { LIVE_DEFAULTS } from '../live/limits.ts';
import { Live } from '../live/live.ts';
import type { RecordingOptions } from '../live/results.ts';
import { type LiveTasks, studyTasks } from '../live/study-tasks.ts';
import { TokenBudget } from '../llm/budget.ts';
import type { Connection } from '../llm/connect.ts';
import { launchProgram, programName } from './agent-program.ts';
import type { Feature, Log } from './feature.ts';
import type { Installation } from './installation.ts';
import { type LiveTaskSettings, playableTasks } from './live-tasks.ts';
import { openModel } from './models.ts';

export interface LiveSettings extends LiveTaskSettings {
  liveModel?: string[];
  liveJudge?: string;
  liveBaseUrl?: string;
  liveSessions?: number;
  liveTokens?: number;
  agentCmd?: string;
  agentName?: string;
}

export interface LiveFeature extends Feature {
  tasks: LiveTasks;
}

export async function openLive(
  installation: Installation,
  settings: LiveSettings,
  log: Log,
  recording: RecordingOptions,
): Promise<LiveFeature> {
  const { database, host, files } = installation;
  const { liveModel = [], liveJudge = liveModel[0], liveBaseUrl: baseUrl, agentCmd, agentName } = settings;
  const open = (id: string): Promise<Connection> =>
    openModel(id, { baseUrl, maxOutputTokens: 8192, timeoutMs: 300_000, budget: new TokenBudget() });
  const catalog = new Catalog({
    tasks: playableTasks(settings),
    models: await Promise.all(liveModel.map(open)),
    judge: liveJudge === undefined ? undefined : await open(liveJudge),
    programs: agentCmd
      ? [{ name: agentName ?? programName(agentCmd), create: () => lineAgent(() => launchProgram(agentCmd)) }]
      : [],
    unpack: unpackerOf(files),
  });
  const { liveSessions: sessions = LIVE_DEFAULTS.sessions, liveTokens: tokens = LIVE_DEFAULTS.tokens } = settings;
  const onError = (err: unknown): void => log.error({ err }, 'a live session failed');
  const parts = { store: new SqlLiveStore(database), catalog, host, limits: { sessions, tokens }, onError };
  const live = new Live(parts, files, recording);

  return {
    routes: liveRoutes(live),
    tasks: studyTasks(live),
    async start() {
      // A wrong path should stop the server now, not a person later.
      for (const task of Object.keys({ ...settings.liveCases, ...settings.liveData })) await catalog.load(task);
    },
    stop: () => live.stop(),
  };
}

const unpackerOf =
  (store: FileStore): CatalogOptions['unpack'] =>
  async (files) => {
    const folder = await mkdtemp(join(tmpdir(), 'collabskill-tables-'));
    for (const { name, hash } of files) await writeFile(join(folder, name), store.read(hash));
    return { paths: files.map(({ name }) => join(folder, name)), remove: () => rm(folder, { recursive: true }) };
  };
