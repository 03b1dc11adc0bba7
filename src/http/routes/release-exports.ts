import { z } from 'zod';
import { writeZip, type ZipEntry } from '../../files/write-zip.ts';
import { askedRelease } from '../query.ts';
import { ATTACHMENT, Attachment, BOARD, route } from '../route.ts';
import { releaseFiles } from '../sharing/release-files.ts';
import { EXPORT_FILES } from '../sharing/release-page.ts';

export const releaseExportRoutes = [
  route({
    name: 'exportRelease',
    method: 'get',
    path: `${BOARD}/releases/{name}/site.zip`,
    role: 'public',
    summary: 'Download a release as a static site, with its data and ledger',
    description: 'The folder in it works from any file host, and `collabskill verify` checks it offline.',
    params: z.object({ name: askedRelease }),
    returns: ATTACHMENT,
    download: 'site.zip',
    async handle({ view, params, origin, siteSettings }) {
      const { folder, recordedAt, files } = await releaseFiles(view, params.name, origin(), siteSettings);
      const entries = await Promise.all(
        EXPORT_FILES.map(async (file): Promise<ZipEntry> => [`${folder}/${file}`, await files[file]()]),
      );
      return new Attachment(`${folder}.zip`, writeZip(entries, recordedAt.slice(0, 10)));
    },
  }),
  route({
    name: 'exportReleaseFile',
    method: 'get',
    path: `${BOARD}/releases/{name}/files/{file}`,
    role: 'public',
    summary: "Download one file of a release's static site",
    params: z.object({ name: askedRelease, file: z.enum(EXPORT_FILES) }),
    returns: ATTACHMENT,
    download: 'file',
    showsSiteSettings: true,
    async handle({ view, params, origin, siteSettings }) {
      const { files } = await releaseFiles(view, params.name, origin(), siteSettings);
      return new Attachment(params.file, await files[params.file]());
    },
  }),
];
