import { z } from 'zod';
import { showingSchema } from '../../evidence/evidence.ts';
import { fileViewSchema, viewOfFile } from '../../evidence/file-view.ts';
import { EVIDENCE_KINDS, EVIDENCE_LIMITS, type EvidenceKind, MARKS_FILE } from '../../evidence/store.ts';
import { evidenceSchema } from '../../evidence/visibility.ts';
import { weaknessesOf, weaknessesSchema } from '../../evidence/weaknesses.ts';
import { isSafeName } from '../../task-bank/documents/named-file.ts';
import { agentParams, flag, wholeNumber } from '../query.ts';
import { ATTACHMENT, Attachment, BOARD, Created, route } from '../route.ts';
import { episodeParams } from './episodes.ts';

const EVIDENCE = `${BOARD}/episodes/{number}/evidence` as const;

/** A session's files keep their paths, under a folder of ours. */
const isFileName = (name: string): boolean => isSafeName(name.replace(/^(delivered|logs)\//, ''));

const ofFile = {
  path: `${EVIDENCE}/{name}`,
  hasPrivatePath: true,
  params: episodeParams.extend({
    name: z
      .string()
      .refine(isFileName, 'must be a relative path of at most 255 characters, without ".." or "\\"')
      .describe('Write a slash as %2F.'),
  }),
} as const;

function kindOf(name: string): EvidenceKind {
  if (name === MARKS_FILE) return 'marks';
  return /\.jsonl$|(transcript|trajectory|session)[^/]*\.(json|txt|md)$|\.log$/i.test(name)
    ? 'transcript'
    : 'deliverable';
}

export const evidenceRoutes = [
  route({
    name: 'getEvidence',
    method: 'get',
    path: EVIDENCE,
    role: 'public',
    summary: "An episode's files and its points by category, as far as you may see them",
    params: episodeParams,
    returns: evidenceSchema,
    handle: ({ evidence, view, params }) => evidence.describe(view, params.number),
  }),
  route({
    ...ofFile,
    name: 'downloadEvidence',
    method: 'get',
    role: 'public',
    summary: 'Download a file of evidence',
    query: z.strictObject({ copy: flag.describe('For the operator: the copy that a release would show.') }),
    returns: ATTACHMENT,
    async handle({ evidence, view, params: { number, name }, query }) {
      return new Attachment(name, (await evidence.read(view, number, name, query.copy)).bytes);
    },
  }),
  route({
    ...ofFile,
    name: 'viewEvidence',
    method: 'get',
    path: `${EVIDENCE}/{name}/view`,
    role: 'public',
    summary: 'Read a log of any known format as one shape, or another file as text',
    returns: fileViewSchema,
    handle: async ({ evidence, view, params }) => viewOfFile(await evidence.read(view, params.number, params.name)),
  }),
  route({
    ...ofFile,
    name: 'attachEvidence',
    method: 'put',
    role: 'vendor',
    summary: 'Attach a file to an episode',
    description:
      'For the operator, or the vendor that posted the episode. The same file again changes nothing, and another ' +
      `of the same name is a 409. Only \`${MARKS_FILE}\` is replaced.`,
    query: z.strictObject({ kind: z.enum(EVIDENCE_KINDS).optional().describe('Default: by its name.') }),
    uploadBytes: EVIDENCE_LIMITS.fileBytes,
    returns: evidenceSchema,
    creates: true,
    async handle({ evidence, view, params: { number, name }, query: { kind = kindOf(name) }, upload }) {
      const isNew = await evidence.attach(view, number, name, kind, upload());
      const answer = await evidence.describe(view, number);
      return isNew ? new Created(answer) : answer;
    },
  }),
  route({
    ...ofFile,
    name: 'removeEvidence',
    keptReply: 'none',
    method: 'delete',
    role: 'vendor',
    summary: 'Delete a file of evidence',
    description: 'A vendor deletes only its own, while the episode is pending.',
    returns: evidenceSchema,
    async handle({ evidence, view, params: { number, name } }) {
      await evidence.remove(view, number, name);
      return evidence.describe(view, number);
    },
  }),
  route({
    name: 'showEvidence',
    method: 'patch',
    path: EVIDENCE,
    role: 'operator',
    summary: "Release an episode's evidence to its vendor, publish it, or hide it again",
    description: "They get a copy without home paths and documents' authors. A person's files need their consent.",
    params: episodeParams,
    body: showingSchema,
    returns: z.object({
      ...evidenceSchema.shape,
      uncleaned: z.array(z.string()).describe('Files that were left as they were, since no clean copy can be made.'),
    }),
    async handle({ evidence, view, params: { number }, body }) {
      const uncleaned = await evidence.show(view, number, body);
      return { ...(await evidence.describe(view, number)), uncleaned };
    },
  }),
  route({
    name: 'listEvidence',
    method: 'get',
    path: `${BOARD}/evidence`,
    role: 'operator',
    summary: 'List the episodes that have evidence, newest first',
    query: z.strictObject({ after: wholeNumber(1).optional(), limit: wholeNumber(1, 200).default(50) }),
    returns: z.object({
      episodes: z.array(z.object({ ...evidenceSchema.shape, agent: z.string() })),
      next: z.int().nullable().describe('The `after` of the next page.'),
    }),
    async handle({ evidence, view, query: { after, limit } }) {
      const found = await evidence.list(view, limit + 1, after);
      const { agents, columns } = view.data;
      return {
        episodes: found.slice(0, limit).map((one) => ({ ...one, agent: agents[columns.agent[one.episode]] })),
        next: found.length > limit ? found[limit - 1].episode : null,
      };
    },
  }),
  route({
    name: 'getWeaknesses',
    method: 'get',
    path: `${BOARD}/agents/{id}/weaknesses`,
    role: 'vendor',
    summary: 'Where an agent loses points against the field',
    description: 'For its vendor and the operator.',
    params: agentParams,
    returns: weaknessesSchema,
    handle: ({ evidence, view, params }) => weaknessesOf(view, evidence.store, params.id),
  }),
];
