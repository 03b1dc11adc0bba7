import type { RouteGroups } from '../route.ts';
import { agentRoutes } from './agents.ts';
import { applicationRoutes } from './applications.ts';
import { boardRoutes } from './boards.ts';
import { disputeRoutes } from './disputes.ts';
import { episodeRoutes } from './episodes.ts';
import { evidenceRoutes } from './evidence.ts';
import { exportRoutes } from './exports.ts';
import { keyRoutes } from './keys.ts';
import { leaderboardRoutes } from './leaderboard.ts';
import { releaseExportRoutes } from './release-exports.ts';
import { releaseRoutes } from './releases.ts';
import { reviewRoutes } from './reviews.ts';
import { serviceRoutes } from './service.ts';
import { siteRoutes } from './site.ts';
import { workerRoutes } from './workers.ts';

/** The routes that every platform serves. */
export const baseRoutes = {
  Leaderboard: leaderboardRoutes,
  Releases: [...releaseRoutes, ...releaseExportRoutes],
  Episodes: episodeRoutes,
  Evidence: evidenceRoutes,
  Review: reviewRoutes,
  Disputes: disputeRoutes,
  Agents: agentRoutes,
  Exports: exportRoutes,
  Workers: workerRoutes,
  Boards: boardRoutes,
  Site: siteRoutes,
  Keys: keyRoutes,
  Applications: applicationRoutes,
};

export function allRoutes(more: RouteGroups = {}): RouteGroups {
  const groups: RouteGroups = { ...baseRoutes, ...more, Service: serviceRoutes(() => groups) };
  return groups;
}
