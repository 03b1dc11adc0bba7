import { z } from 'zod';
import { Refusal } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { detailsSchema } from '../episodes/episode.ts';
import * as fields from '../episodes/fields.ts';
import { assignmentSchema, boardId, boardKind, modelSchema, parametersSchema } from './board.ts';

export const FORMAT_VERSION = 1;

const profileSchema = z.object({
  name: fields.label,
  vendor: fields.label.optional(),
  model: fields.label.optional(),
  version: fields.label.optional(),
  supersedes: fields.agentId.optional(),
  description: fields.prose.optional(),
  link: fields.webAddress.optional(),
  licence: fields.label.optional(),
});

const episodeNumber = z.int().positive();
const reason = fields.prose;
/** An entry that names no model means the paper's. */
const rating = { parameters: parametersSchema, model: modelSchema.optional(), assignment: assignmentSchema.optional() };

/** Everything that can happen to a board. The chain is permanent and public, so no event holds personal data. */
export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('board'), board: boardId, kind: boardKind, ...rating }),
  z.object({ type: z.literal('parameters'), ...rating, reason: reason.optional() }),
  /** From here on, the board takes only episodes that were played under this suite. */
  z.object({ type: z.literal('suite'), suite: fields.suiteHash }),
  z.object({
    type: z.literal('episode'),
    agent: fields.agentId,
    /** A pseudonym. Absent if the agent worked alone. */
    worker: fields.label.optional(),
    task: fields.label.optional(),
    score: fields.score,
    occupation: fields.occupation.optional(),
    sector: fields.sector.optional(),
    date: z.iso.date(),
    ...detailsSchema.shape,
    /** Who posted it, if not the operator. It is then pending until accepted. */
    vendor: fields.label.optional(),
    /** The trial in which the vendor ran the agent. The service gave the score, so it counts at once. */
    trial: fields.label.optional(),
  }),
  z.object({ type: z.literal('accept'), episode: episodeNumber }),
  z.object({ type: z.literal('reject'), episode: episodeNumber, reason }),
  z.object({ type: z.literal('void'), episode: episodeNumber, reason }),
  z.object({ type: z.literal('regrade'), episode: episodeNumber, score: fields.score, reason }),
  z.object({
    type: z.literal('agent'),
    agent: fields.agentId,
    profile: profileSchema,
    /** The vendor registered the agent itself, and no operator has yet approved that. */
    unapproved: z.literal(true).optional(),
  }),
  z.object({ type: z.literal('retire'), agent: fields.agentId, reason }),
  z.object({ type: z.literal('reinstate'), agent: fields.agentId }),
  /** Names the board as it stood at the earlier entry `asOf`. The title is a setting that can change, so it is copied. */
  z.object({
    type: z.literal('release'),
    name: fields.releaseName,
    asOf: z.int().positive(),
    title: fields.label,
    authors: fields.releaseAuthors,
    notes: fields.releaseNotes.optional(),
  }),
  /** A worker's identity was erased. The entry does not say whose. */
  z.object({ type: z.literal('erase') }),
]);

export const envelopeSchema = z.object({
  v: z.literal(FORMAT_VERSION),
  sequence: z.int().positive(),
  recordedAt: z.iso.datetime(),
  /** The SHA-256 of the line before. */
  previous: z.string().nullable(),
});

export type Profile = z.output<typeof profileSchema>;
export type LedgerEvent = z.output<typeof eventSchema>;
export type Entry = z.output<typeof envelopeSchema> & LedgerEvent;
export type EventOf<Type extends LedgerEvent['type']> = Extract<LedgerEvent, { type: Type }>;
export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

/** For lines from our own store, which were checked before they were written. */
export function parseLine(line: string): Entry {
  const entry: Entry = JSON.parse(line);
  if (entry.v > FORMAT_VERSION) {
    throw new Refusal('unavailable', `The ledger has format ${entry.v}, from a newer release. Upgrade collabskill.`);
  }
  return entry;
}

/** The end of a chain. */
export interface Head {
  sequence: number;
  hash: string | null;
}

export const EMPTY_HEAD: Head = { sequence: 0, hash: null };

/** Links events to `head` by hash. The lines are what is stored, exported and hashed, byte for byte. */
export function chainEvents(
  head: Head,
  events: LedgerEvent[],
  recordedAt: string,
): { entries: Entry[]; lines: string[] } {
  const entries: Entry[] = [];
  const lines: string[] = [];
  for (const event of events) {
    const sequence = head.sequence + lines.length + 1;
    const previous = lines.length === 0 ? head.hash : sha256(lines[lines.length - 1]);
    const entry: Entry = { v: FORMAT_VERSION, sequence, recordedAt, previous, ...event };
    entries.push(entry);
    lines.push(JSON.stringify(entry));
  }
  return { entries, lines };
}
