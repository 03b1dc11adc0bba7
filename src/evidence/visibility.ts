import { z } from 'zod';
import { canWrite } from '../board/access/caller.ts';
import type { BoardView } from '../board/leaderboard/view.ts';
import { NONE, scoreAt } from '../board/ledger/columns.ts';
import { revisionOf } from '../core/revision.ts';
import type { StoredFile } from '../files/store.ts';
import { categoriesSchema, checksSchema, FAILURES, type Failure } from './marks.ts';
import { AUDIENCES, type Audience, EVIDENCE_KINDS, type EvidenceFile, type EvidenceRecord } from './store.ts';

/* Who sees what. Every answer about an episode's evidence is made here. */

export const CONSENTS = ['not-needed', 'given', 'not-given', 'unknown'] as const;
export type Consent = (typeof CONSENTS)[number];

const fileSchema = z.object({
  name: z.string(),
  kind: z.enum(EVIDENCE_KINDS),
  size: z.int(),
  isCopy: z.boolean().describe('You get a copy, with private parts removed.'),
  shownTo: z.enum(AUDIENCES).optional().describe('For the operator. Of marks, only the breakdown is ever shown.'),
  attachedBy: z.string().optional().describe('For the operator: the vendor that attached it, if one did.'),
});

export const evidenceSchema = z
  .object({
    episode: z.int(),
    role: z.enum(AUDIENCES).describe("What you are to this episode. Another agent's vendor is the public."),
    canAttach: z.boolean(),
    files: z.array(fileSchema).describe('Those that you may read.'),
    withheld: z.int().describe('How many transcripts and deliverables you may not.'),
    breakdown: z
      .object({
        categories: categoriesSchema,
        checks: checksSchema,
        failures: z.array(z.object({ kind: z.string(), title: z.string() })),
        isOutdated: z.boolean().describe('The episode has been regraded since.'),
      })
      .optional(),
    consent: z
      .enum(CONSENTS)
      .optional()
      .describe("For the operator: whether the worker's files may be shown. If `unknown`, the service could not ask."),
    revision: z.string().optional().describe('For the operator. It changes with the files and their audiences.'),
  })
  .meta({ id: 'Evidence' });

export type EvidenceAnswer = z.output<typeof evidenceSchema>;

/** One episode's evidence, as one caller meets it. */
export interface Viewing {
  view: BoardView;
  number: number;
  record: EvidenceRecord;
  consent: Consent;
}

export const allowsShowing = (consent: Consent): boolean => consent === 'given' || consent === 'not-needed';

/** Only a simulated board's workers are known not to be people. */
export const hasPerson = ({ data, settings }: BoardView, number: number): boolean =>
  settings.kind !== 'simulated' && data.columns.worker[number] !== NONE;

export function roleFor(view: BoardView, agent: string): Audience {
  const { caller, board } = view;
  if (caller.role !== 'vendor') return caller.role;
  return canWrite(caller, board) && view.agent(agent).vendor === caller.vendor ? 'vendor' : 'public';
}

const roleAt = ({ view, number }: Viewing): Audience =>
  roleFor(view, view.data.agents[view.data.columns.agent[number]]);

const isCaller = ({ caller, board }: BoardView, vendor: string): boolean =>
  caller.role === 'vendor' && caller.vendor === vendor && canWrite(caller, board);

export const canAttach = (view: BoardView, number: number): boolean =>
  view.caller.role === 'operator' || isCaller(view, view.data.sources[view.data.columns.source[number]]);

export const getsOriginal = (view: BoardView, { attachedBy }: EvidenceFile): boolean =>
  view.caller.role === 'operator' || isCaller(view, attachedBy);

const isShown = (viewing: Viewing, { shownTo }: EvidenceFile): boolean =>
  allowsShowing(viewing.consent) && AUDIENCES.indexOf(roleAt(viewing)) <= AUDIENCES.indexOf(shownTo);

/** The bytes that the caller gets under this file's name, if any. Marks have no copy, so they never leave. */
export function versionFor(viewing: Viewing, file: EvidenceFile): StoredFile | undefined {
  if (getsOriginal(viewing.view, file)) return file;
  return isShown(viewing, file) ? file.copy : undefined;
}

export const revisionOfEvidence = ({ files }: EvidenceRecord): string =>
  revisionOf(files.map(({ name, hash, shownTo }) => [name, hash, shownTo]));

export function describeEvidence(viewing: Viewing): EvidenceAnswer {
  const { view, number, record, consent } = viewing;
  const role = roleAt(viewing);
  const files = record.files.flatMap((file) => {
    const { name, kind, shownTo, attachedBy } = file;
    const version = versionFor(viewing, file);
    const forOperator = role === 'operator' && { shownTo, attachedBy: attachedBy || undefined };
    return version ? { name, kind, size: version.size, isCopy: version !== file, ...forOperator } : [];
  });
  const marks = record.files.find(({ kind }) => kind === 'marks');
  const seesMarks = marks && (role !== 'public' || getsOriginal(view, marks) || isShown(viewing, marks));
  const breakdown = seesMarks ? record.breakdown : undefined;
  return {
    episode: number,
    role,
    canAttach: canAttach(view, number),
    files,
    withheld: record.files.filter((file) => file.kind !== 'marks' && !versionFor(viewing, file)).length,
    breakdown: breakdown && {
      categories: breakdown.categories,
      checks: breakdown.checks,
      failures: Object.entries(FAILURES).flatMap(([kind, title]) =>
        breakdown.failures[kind as Failure] ? { kind, title } : [],
      ),
      isOutdated: breakdown.score !== scoreAt(view.data.columns, number, view.sequence),
    },
    ...(role === 'operator' && { consent, revision: revisionOfEvidence(record) }),
  };
}
