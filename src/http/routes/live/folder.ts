import { z } from 'zod';
import { FOLDER_LIMITS } from '../../../gym/folder/protocol.ts';
import type { Live } from '../../../live/live.ts';
import { previewSchema } from '../../../live/schema.ts';
import { flag } from '../../query.ts';
import { ATTACHMENT, Attachment, route } from '../../route.ts';
import { seatAccess } from './seats.ts';
import { params, SESSION } from './sessions.ts';

const CONTENTS = `${SESSION}/contents` as const;

const withHash = params.extend({ hash: z.string().regex(/^[\da-f]{64}$/, 'must be a SHA-256 in hexadecimal') });

/** The bytes of a shared folder. Which file has which is in the session's state. */
export function folderRoutes(live: Live) {
  const { anySeat, person } = seatAccess(live);
  return [
    route({
      ...anySeat,
      name: 'uploadFolderContent',
      method: 'post',
      path: CONTENTS,
      summary: 'Store bytes for the shared folder',
      description: 'The action `SAVE_FILES` then gives them a name. See docs/reference/folders.md.',
      keptReply: 'none',
      uploadBytes: FOLDER_LIMITS.fileBytes,
      returns: z.object({ hash: z.string(), size: z.int() }),
      handle: async ({ principal: seat, upload }) => (await live.room(seat.session)).upload(upload()),
    }),
    route({
      ...anySeat,
      name: 'getFolderContent',
      method: 'get',
      path: `${CONTENTS}/{hash}`,
      summary: 'Download any version of a file of the shared folder',
      params: withHash,
      returns: ATTACHMENT,
      handle: async ({ params: { session, hash } }) => new Attachment(hash, await live.folders.download(session, hash)),
    }),
    route({
      ...person,
      name: 'previewFolderContent',
      method: 'get',
      path: `${CONTENTS}/{hash}/preview`,
      summary: 'Read a Word, Excel, PowerPoint or PDF file of the shared folder as text, cells and pictures',
      params: withHash,
      query: z.strictObject({
        name: z.string().min(1).max(FOLDER_LIMITS.pathBytes),
        pages: flag.describe('Adds pictures of its pages, if the server has LibreOffice.'),
      }),
      returns: previewSchema,
      handle: ({ params: { session, hash }, query, signal }) =>
        live.folders.preview(session, { hash, ...query }, signal()),
    }),
  ];
}
