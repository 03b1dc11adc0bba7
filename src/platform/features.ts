import type { Log } from '../http/app.ts';
import type { Feature } from './feature.ts';
import type { Installation } from './installation.ts';
import { type LiveFeature, type LiveSettings, openLive } from './live.ts';
import { openStudies, type StudiesFeature } from './studies.ts';
import { type GradingSettings, openTaskBank, type TaskBankFeature } from './task-bank.ts';

export type FeatureSettings = GradingSettings & LiveSettings;

export interface Features extends Feature {
  bank: TaskBankFeature;
  live: LiveFeature;
  studies: StudiesFeature;
}

/** What the service offers on Node beyond the leaderboard. */
export async function openFeatures(installation: Installation, settings: FeatureSettings, log: Log): Promise<Features> {
  const bank = await openTaskBank(installation, settings);
  const live = await openLive(installation, settings, log);
  const studies = openStudies(installation, bank, live.tasks, log);
  return {
    bank,
    live,
    studies,
    routes: { ...bank.routes, ...studies.routes, ...live.routes },
    async start() {
      await live.start();
      await studies.start();
    },
    async stop() {
      await studies.stop();
      await live.stop();
    },
  };
}
