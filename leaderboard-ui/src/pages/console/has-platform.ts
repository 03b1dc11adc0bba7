import { ApiError } from '../../../../src/client/index.ts';
import { client } from '../../api.ts';

/** A site on Cloudflare is the leaderboard alone: it has no routes for studies, tasks, live sessions, trials or backups. */
export const hasPlatform = (): Promise<boolean> =>
  client.call('GET /api/v1/studies').then(
    () => true,
    (error) => !(error instanceof ApiError && error.status === 404),
  );
