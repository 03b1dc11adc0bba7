import { Scheduler } from '../core/scheduler.ts';
import type { Log } from '../http/app.ts';
import type { Feature } from './feature.ts';
import type { Installation } from './installation.ts';
import { type LiveFeature, type LiveSettings, openLive } from './live.ts';
import { openStudies } from './studies.ts';
import { type GradingSettings, openTaskBank, type TaskBankFeature } from './task-bank.ts';

export type FeatureSettings = GradingSettings & LiveSettings;

export interface Features extends Feature {
  bank: TaskBankFeature;
  live: LiveFeature;
  scheduler: Scheduler;
}

/** What the service offers on Node beyond the leaderboard. */
export async function openFeatures(installation: Installation, settings: FeatureSettings, log: Log): Promise<Features> {
  const bank = await openTaskBank(installation, settings, log);
  const { boards, evidence, host } = installation;
  const onError = (err: unknown): void => log.error({ err }, 'background work failed');
  const scheduler = new Scheduler(host.now, onError);
  const queueOptions = { boards, evidence, host, scheduler, onError };
  const notifyStudy = (assignment: string): Promise<void> => studies.collectSession(assignment);
  const live = await openLive(installation, bank, settings, log, { ...queueOptions, notifyStudy });
  const studies = openStudies(installation, bank, live.tasks, queueOptions);
  return {
    bank,
    live,
    scheduler,
    routes: { ...bank.routes, ...studies.routes, ...live.routes },
    async start() {
      scheduler.start();
    },
    async stop() {
      await scheduler.stop();
      await live.stop();
    },
  };
}
