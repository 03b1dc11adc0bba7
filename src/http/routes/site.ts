import { z } from 'zod';
import { Refusal } from '../../core/errors.ts';
import { siteChangesSchema, siteSchema } from '../../site/schema.ts';
import { API, HashedImage, IMAGE, route } from '../route.ts';

export const siteRoutes = [
  route({
    name: 'getSite',
    method: 'get',
    path: `${API}/site`,
    role: 'public',
    summary: "The site's name, logo, accent and texts",
    returns: siteSchema,
    handle: ({ siteSettings }) => siteSettings.get(),
  }),
  route({
    name: 'updateSite',
    method: 'patch',
    path: `${API}/site`,
    role: 'operator',
    summary: "Change the site's name, logo, accent or texts",
    description: 'A field left out keeps its value, and null resets it to its default. The texts are Markdown.',
    body: siteChangesSchema,
    returns: siteSchema,
    keptReply: 'anonymous',
    handle: ({ siteSettings, body }) => siteSettings.update(body),
  }),
  route({
    name: 'previewSite',
    method: 'post',
    path: `${API}/site/preview`,
    role: 'operator',
    summary: 'Check changes to the site and see their result, without saving them',
    body: siteChangesSchema,
    returns: siteSchema,
    keptReply: 'none',
    handle: ({ siteSettings, body }) => siteSettings.preview(body),
  }),
  route({
    name: 'getSiteLogo',
    method: 'get',
    path: `${API}/site/logos/{hash}`,
    role: 'public',
    summary: "The site's logo",
    params: z.object({ hash: z.string().describe("`logo.hash` in the site's settings.") }),
    // Image proxies add parameters of their own.
    query: z.object({}),
    returns: IMAGE,
    async handle({ siteSettings, params }) {
      const logo = await siteSettings.logo();
      if (logo?.hash !== params.hash) throw new Refusal('not-found', 'The site has no such logo.');
      return new HashedImage(logo.type, logo.bytes);
    },
  }),
];
