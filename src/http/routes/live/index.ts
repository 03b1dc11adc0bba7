import type { Live } from '../../../live/live.ts';
import { folderRoutes } from './folder.ts';
import { invitationRoutes } from './invitations.ts';
import { seatRoutes } from './seats.ts';
import { sessionRoutes } from './sessions.ts';

export const liveRoutes = (live: Live) => ({
  'Live sessions': [...sessionRoutes(live), ...invitationRoutes(live)],
  'Live seats': [...seatRoutes(live), ...folderRoutes(live)],
});
