import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { sourceOf } from '../board/access/caller.ts';
import type { BoardView } from '../board/leaderboard/view.ts';
import { isEpisode, scoreAt, statusAt } from '../board/ledger/columns.ts';
import { noSuchEpisode } from '../board/ledger/revisions.ts';
import { OPERATOR_SOURCE } from '../board/ledger/store.ts';
import { parseOrRefuse, Refusal } from '../core/errors.ts';
import { basedOn } from '../core/revision.ts';
import type { Bytes, FileStore, StoredFile } from '../files/store.ts';
import { textOf } from './file-view.ts';
import { hideSecrets, type TaskSecrets } from './hide-secrets.ts';
import { type Marks, marksSchema } from './marks.ts';
import { marksText, type WorkEvidence } from './session-evidence.ts';
import {
  AUDIENCES,
  type Breakdown,
  EVIDENCE_LIMITS,
  type EvidenceFile,
  type EvidenceKind,
  type EvidenceRecord,
  type EvidenceStore,
  MARKS_FILE,
  type Origin,
  ownerOf,
} from './store.ts';
import {
  allowsShowing,
  type Consent,
  canAttach,
  describeEvidence,
  type EvidenceAnswer,
  getsOriginal,
  hasPerson,
  revisionOfEvidence,
  type Viewing,
  versionFor,
} from './visibility.ts';

export const showingSchema = z.strictObject({
  shownTo: z.enum(AUDIENCES).describe('`vendor` releases, `public` publishes, and `operator` takes either back.'),
  files: z.array(z.string()).max(EVIDENCE_LIMITS.filesPerEpisode).optional().describe('Default: all of them.'),
  workerAgreed: z
    .boolean()
    .optional()
    .describe('Your word that the worker agreed. It counts only where the service could not ask them itself.'),
  basedOn,
});

export type Showing = z.output<typeof showingSchema>;

export interface EvidenceOptions {
  /** For a platform with little memory. */
  fileBytes?: number;
  /** Where there is a task bank. */
  secretsOf?(task: string): Promise<TaskSecrets | undefined>;
}

const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;
const noSuchFile = (): Refusal => new Refusal('not-found', 'This episode has no such file that you may see.');
const erased = (): Refusal =>
  new Refusal('conflict', "This episode's worker has been erased, so it takes no evidence.");

/** The files behind episodes. Each method acts for the caller of the view that it is given. */
export class Evidence {
  /** Says whether a worker has agreed. It is asked at every read, so that a change of mind holds at once. */
  readonly consentIn: Partial<Record<Origin['kind'], (id: string) => Promise<boolean>>> = {};
  readonly store: EvidenceStore;
  readonly #files: FileStore;
  readonly #options: EvidenceOptions;

  constructor(store: EvidenceStore, files: FileStore, options: EvidenceOptions = {}) {
    this.store = store;
    this.#files = files;
    this.#options = options;
  }

  async describe(view: BoardView, number: number): Promise<EvidenceAnswer> {
    return describeEvidence(await this.#viewing(view, number));
  }

  /** The episodes that have evidence, newest first. */
  async list(view: BoardView, limit: number, after = view.sequence + 1): Promise<EvidenceAnswer[]> {
    const records = await this.store.page(view.board, limit, Math.min(after, view.sequence + 1));
    return Promise.all(records.map(async (found) => describeEvidence(await this.#viewing(view, ...found))));
  }

  /** With `asCopy`, the operator gets what a release would show. */
  async read(
    view: BoardView,
    number: number,
    name: string,
    asCopy = false,
  ): Promise<{ size: number; bytes: AsyncIterable<Uint8Array> }> {
    const viewing = await this.#viewing(view, number);
    const file = viewing.record.files.find((one) => one.name === name);
    const version = file && versionFor(viewing, file);
    if (!version) throw noSuchFile();
    view.checkRateLimit();
    if (!asCopy || view.caller.role !== 'operator')
      return { size: version.size, bytes: this.#files.read(version.hash) };
    const copy = await this.#cleanCopy(view, number, file);
    if (!copy) throw new Refusal('conflict', 'No copy can be made of this file, so it is never shown.');
    return {
      size: copy.length,
      bytes: (async function* () {
        yield copy;
      })(),
    };
  }

  /** The same bytes again change nothing. Only marks are ever replaced. Resolves to whether anything changed. */
  async attach(view: BoardView, number: number, name: string, kind: EvidenceKind, bytes: Bytes): Promise<boolean> {
    checkEpisode(view, number);
    if (!canAttach(view, number))
      throw new Refusal('forbidden', 'Only the operator, or the vendor that posted an episode, attaches its evidence.');
    if ((kind === 'marks') !== (name === MARKS_FILE))
      throw Refusal.of('invalid', [
        { field: 'name', message: `must be ${MARKS_FILE} for marks, and for nothing else` },
      ]);

    const attachedBy = sourceOf(view.caller);
    const { fileBytes = EVIDENCE_LIMITS.fileBytes } = this.#options;
    const most = kind === 'marks' ? EVIDENCE_LIMITS.marksBytes : fileBytes;
    let isNew = false;
    await this.#change(view, number, async (put) => {
      const file: EvidenceFile = { name, kind, attachedBy, shownTo: 'operator', ...(await put(atMost(most, bytes))) };
      if (file.size === 0) throw new Refusal('invalid', 'The file is empty.');
      const breakdown = kind === 'marks' ? breakdownOf(view, number, parseMarks(await this.#bytesOf(file))) : undefined;
      const used = attachedBy ? await this.store.vendorBytes(view.board, attachedBy) : 0;

      return (record) => {
        const earlier = record.files.find((one) => one.name === name);
        // The answer must not confirm a guess at a file that the caller cannot read.
        const isOwn = earlier && getsOriginal(view, earlier);
        isNew = !isOwn || earlier.hash !== file.hash;
        if (!isNew) return { ...record, breakdown: breakdown ?? record.breakdown };
        if (earlier && !(isOwn && kind === 'marks'))
          throw new Refusal('conflict', 'This episode has another file of that name. Give this one a new name.');
        const files = [...record.files.filter((one) => one !== earlier), file];
        checkRoom(files, used + file.size);
        return { ...record, files, breakdown: breakdown ?? record.breakdown };
      };
    });
    return isNew;
  }

  /** For the queue. It is safe to repeat, and a regrade replaces only the marks. */
  async attachWork(view: BoardView, number: number, work: WorkEvidence): Promise<void> {
    const { origin, session, marks } = work;
    const isShown = work.showsVendor === true && !hasPerson(view, number);
    const fresh = (await this.store.get(view.board, number))?.origin ? [] : work.files;
    const attaching = this.#change(view, number, async (put, share) => {
      const attached: EvidenceFile[] = [];
      for (const { name, kind, content } of fresh) {
        const stored = typeof content === 'string' ? await put([encode(content)]) : await share(content);
        // The worker has left, and their files are being erased.
        if (!stored) continue;
        const file: EvidenceFile = { name, kind, attachedBy: OPERATOR_SOURCE, shownTo: 'operator', ...stored };
        if (!isShown) attached.push(file);
        else if (typeof content !== 'string' || kind !== 'transcript')
          attached.push({ ...file, shownTo: 'vendor', copy: kind === 'deliverable' ? stored : undefined });
        else {
          const shown = hideSecrets(content, await this.#secrets(view, number));
          attached.push({ ...file, shownTo: 'vendor', copy: shown === content ? stored : await put([encode(shown)]) });
        }
      }
      const marksFile = marks && (await put([encode(marksText(marks))]));

      return (record) => {
        const earlier = record.files.find(({ kind }) => kind === 'marks');
        const files = record.files.filter((file) => !marksFile || file !== earlier);
        files.push(...attached.filter(({ name }) => !record.files.some((file) => file.name === name)));
        if (!marks || !marksFile) return { ...record, origin, session, files };
        const shownTo = earlier?.shownTo ?? 'operator';
        files.push({ name: MARKS_FILE, kind: 'marks', attachedBy: OPERATOR_SOURCE, shownTo, ...marksFile });
        return { ...record, origin, session, files, breakdown: breakdownOf(view, number, marks) };
      };
    });
    // The only conflict is an erasure, which leaves nothing to attach.
    await attaching.catch((error) => {
      if (!(error instanceof Refusal && error.kind === 'conflict')) throw error;
    });
  }

  /** A vendor may take back its own file until the episode has been reviewed. Removing it again changes nothing. */
  async remove(view: BoardView, number: number, name: string): Promise<void> {
    checkEpisode(view, number);
    const isPending = statusAt(view.data.columns, number, view.sequence) === 'pending';
    if (!canAttach(view, number) || (view.caller.role !== 'operator' && !isPending))
      throw new Refusal('forbidden', 'A vendor removes only its own files, and only while the episode is pending.');
    await this.#change(view, number, async () => (record) => {
      const files = record.files.filter((file) => file.name !== name || !getsOriginal(view, file));
      return { ...record, files, breakdown: files.some(({ kind }) => kind === 'marks') ? record.breakdown : undefined };
    });
    // The operator may be removing something that should never have been stored.
    if (view.caller.role === 'operator') await view.ledger.store.scrub();
  }

  /** Releases, publishes or hides. Resolves to the names of the files that stay hidden, since they cannot be cleaned. */
  async show(view: BoardView, number: number, showing: Showing): Promise<string[]> {
    const { shownTo, files: names } = showing;
    const { record: before } = await this.#viewing(view, number);
    const unknown = names?.find((name) => !before.files.some((file) => file.name === name));
    if (unknown !== undefined || before.files.length === 0)
      throw new Refusal('not-found', `Episode ${number} has no ${names ? `file "${unknown}"` : 'evidence'}.`);
    const workerAgreed = showing.workerAgreed ?? before.workerAgreed;
    const consent = await this.#consent(view, number, { ...before, workerAgreed });
    if (shownTo !== 'operator' && !allowsShowing(consent)) throw noConsent(number, consent);

    const chosen = before.files.filter(({ name }) => names?.includes(name) ?? true);
    const uncleaned: string[] = [];
    await this.#change(view, number, async (put) => {
      const changed = new Map<string, EvidenceFile>();
      for (const file of chosen) {
        const needsCopy = shownTo !== 'operator' && file.kind !== 'marks';
        const bytes = needsCopy ? await this.#cleanCopy(view, number, file) : undefined;
        if (needsCopy && !bytes) uncleaned.push(file.name);
        else changed.set(file.name, { ...file, shownTo, copy: bytes && (await put([bytes])) });
      }
      return (record) => {
        // Hiding is never refused. Showing is, if it would show what the operator has not looked at.
        if (shownTo !== 'operator' && revisionOfEvidence(record) !== (showing.basedOn ?? revisionOfEvidence(before)))
          throw new Refusal('conflict', 'This evidence has changed since you looked. Look again before you show it.');
        const files = record.files.map((file) => {
          const next = changed.get(file.name);
          return next?.hash === file.hash ? next : file;
        });
        return { ...record, files, workerAgreed };
      };
    });
    return uncleaned;
  }

  async #viewing(view: BoardView, number: number, known?: EvidenceRecord): Promise<Viewing> {
    checkEpisode(view, number);
    // Evidence changes with no ledger entry, so no answer about it may be cached.
    view.isBehind = true;
    const record = known ?? (await this.store.get(view.board, number)) ?? { files: [] };
    return { view, number, record, consent: await this.#consent(view, number, record) };
  }

  async #consent(view: BoardView, number: number, { origin, workerAgreed }: EvidenceRecord): Promise<Consent> {
    if (!hasPerson(view, number)) return 'not-needed';
    if (origin) return (await this.consentIn[origin.kind]?.(origin.id)) ? 'given' : 'not-given';
    return workerAgreed ? 'given' : 'unknown';
  }

  /** Stores files and then changes the record. Whatever the outcome, no file stays that the record does not name. */
  async #change(
    { board, ledger }: BoardView,
    number: number,
    prepare: (
      put: (bytes: Bytes) => Promise<StoredFile>,
      share: (file: StoredFile) => Promise<StoredFile | undefined>,
    ) => Promise<(record: EvidenceRecord) => EvidenceRecord>,
  ): Promise<void> {
    const owner = ownerOf(board, number);
    const touched = new Set<string>();
    const note = ({ hash, size }: StoredFile): StoredFile => {
      touched.add(hash);
      return { hash, size };
    };
    let saved: EvidenceRecord | undefined;
    let isErased = false;
    try {
      const change = await prepare(
        async (bytes) => note(await this.#files.put(owner, bytes)),
        async (file) => ((await this.#files.share(owner, [file.hash])) ? note(file) : undefined),
      );
      saved = await this.store.change(board, number, (record) => {
        for (const hash of hashesIn(record)) touched.add(hash);
        return change(record);
      });
      isErased = !saved;
      if (isErased) throw erased();
    } finally {
      const record = saved ?? (await this.store.get(board, number));
      for (const hash of hashesIn(record)) touched.delete(hash);
      if (touched.size > 0) await this.#files.release(owner, [...touched]);
      // They arrived after the erasure had cleared the disk.
      if (touched.size > 0 && isErased) await ledger.store.scrub();
    }
  }

  async #cleanCopy(view: BoardView, number: number, file: EvidenceFile): Promise<Uint8Array | undefined> {
    if (file.kind === 'marks') return undefined;
    const { cleanCopy } = await import('./clean-copy.ts');
    const bytes = await this.#bytesOf(file);
    const text = textOf(bytes);
    // Whatever it was attached as, a text may be a log.
    const shown = text === undefined ? text : hideSecrets(text, await this.#secrets(view, number));
    return cleanCopy(file.name, shown === undefined || shown === text ? bytes : encode(shown));
  }

  async #secrets({ data }: BoardView, number: number): Promise<TaskSecrets> {
    const task: string | undefined = data.tasks[data.columns.task[number]];
    return (task !== undefined && (await this.#options.secretsOf?.(task))) || { marking: [], brief: [] };
  }

  #bytesOf({ hash }: StoredFile): Promise<Uint8Array> {
    return buffer(this.#files.read(hash));
  }
}

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

const hashesIn = (record?: EvidenceRecord): string[] =>
  (record?.files ?? []).flatMap(({ hash, copy }) => (copy ? [hash, copy.hash] : hash));

function checkEpisode({ data, sequence }: BoardView, number: number): void {
  if (number > sequence || !isEpisode(data.columns, number)) throw noSuchEpisode(number);
}

async function* atMost(most: number, bytes: Bytes): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > most) throw new Refusal('too-large', `The file is larger than ${megabytes(most)}.`);
    yield chunk;
  }
}

function checkRoom(files: EvidenceFile[], vendorBytes: number): void {
  const { filesPerEpisode, bytesPerEpisode, bytesPerVendor } = EVIDENCE_LIMITS;
  if (files.length > filesPerEpisode)
    throw new Refusal('too-large', `An episode takes at most ${filesPerEpisode} files.`);
  if (files.reduce((sum, { size }) => sum + size, 0) > bytesPerEpisode)
    throw new Refusal('too-large', `An episode takes at most ${megabytes(bytesPerEpisode)} of files.`);
  if (vendorBytes > bytesPerVendor)
    throw new Refusal('too-large', `A vendor keeps at most ${megabytes(bytesPerVendor)} of evidence on a board.`);
}

function parseMarks(bytes: Uint8Array): Marks {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal('malformed', `${MARKS_FILE} is not valid JSON.`);
  }
  return parseOrRefuse(marksSchema, json);
}

function breakdownOf({ data, sequence }: BoardView, number: number, marks: Marks): Breakdown {
  const { categories, checks, failures } = marks;
  return { categories, checks, failures, score: scoreAt(data.columns, number, sequence) };
}

function noConsent(number: number, consent: Consent): Refusal {
  if (consent !== 'unknown')
    return new Refusal('conflict', `The worker of episode ${number} has not agreed that their files may be shown.`);
  const message = `is needed for episode ${number}, whose worker the service has not asked`;
  return Refusal.of('conflict', [{ field: 'workerAgreed', message }]);
}
