import { sha256 } from '../../core/hash.ts';
import { dayOf } from '../../core/time.ts';
import { IdIndex } from '../../rating/id-index.ts';
import { PAPER_MODEL } from '../../rating/models.ts';
import { AgentRegistry } from './agents.ts';
import type { Rating } from './board.ts';
import {
  allocateColumns,
  type ColumnEntryType,
  type Columns,
  type Curves,
  CurveWriter,
  curvesAt,
  ENTRY_TYPES,
  type LedgerData,
  NONE,
  ratingAt,
  statusAt,
} from './columns.ts';
import type { Entry, EventOf } from './entry.ts';
import { EMPTY_HEAD, type Head } from './entry.ts';
import { type Release, releaseOf } from './releases.ts';
import { OPERATOR_SOURCE, type Source } from './store.ts';

/** The part of a snapshot that is JSON: everything but the typed arrays. */
export interface SavedState extends Pick<BoardState, 'head' | 'rated' | 'hasErasures'> {
  data: Omit<LedgerData, 'columns' | 'curves'>;
  agents: AgentRegistry['histories'];
  unapproved: string[];
  releases: Release[];
  pending: [Source, number][];
}

/** The state of a board, built by applying its entries in order. */
export class BoardState {
  readonly agents = new AgentRegistry();
  readonly workers = new IdIndex();
  /** In the order in which they were recorded. */
  readonly releases: Release[] = [];
  readonly #tasks = new IdIndex();
  readonly #occupations = new IdIndex();
  readonly #sectors = new IdIndex();
  readonly #sources = new IdIndex();
  readonly #reasons = new IdIndex();
  readonly #curves = new CurveWriter();
  readonly #pending = new Map<Source, number>();
  readonly #parseTime = memoizeLast(Date.parse);
  readonly #parseDate = memoizeLast(Date.parse);

  readonly data: LedgerData = {
    columns: allocateColumns(64),
    curves: this.#curves.curves,
    agents: this.agents.ids,
    workers: this.workers.ids,
    tasks: this.#tasks.ids,
    occupations: this.#occupations.ids,
    sectors: this.#sectors.ids,
    sources: this.#sources.ids,
    reasons: this.#reasons.ids,
    ratings: [],
    simulated: false,
  };

  head: Head = EMPTY_HEAD;
  /** Team episodes that count now. */
  rated = 0;
  hasErasures = false;

  get columns(): Columns {
    return this.data.columns;
  }

  get rating(): Rating {
    return ratingAt(this.data, this.head.sequence);
  }

  pendingFrom(source: Source): number {
    return this.#pending.get(source) ?? 0;
  }

  save(): SavedState {
    const { columns: _columns, curves: _curves, ...data } = this.data;
    const { head, rated, hasErasures } = this;
    return {
      data,
      head,
      rated,
      hasErasures,
      agents: this.agents.histories,
      unapproved: [...this.agents.unapproved],
      releases: this.releases,
      pending: [...this.#pending],
    };
  }

  /** Fills an empty state. */
  load(
    { data, agents, unapproved, releases, pending, head, rated, hasErasures }: SavedState,
    columns: Columns,
    curves: Curves,
  ): void {
    this.agents.load(agents);
    this.releases.push(...releases);
    for (const id of unapproved) this.agents.unapproved.add(id);
    for (const { episode, utility } of curvesAt(curves, head.sequence, () => true))
      this.data.curves = this.#curves.add(episode, utility);
    const indexes = {
      workers: this.workers,
      tasks: this.#tasks,
      occupations: this.#occupations,
      sectors: this.#sectors,
      sources: this.#sources,
      reasons: this.#reasons,
    };
    for (const [list, index] of Object.entries(indexes))
      for (const id of data[list as keyof typeof indexes]) index.intern(id);
    for (const [source, count] of pending) this.#pending.set(source, count);
    Object.assign(this.data, { columns, ratings: data.ratings, simulated: data.simulated, suite: data.suite });
    Object.assign(this, { head, rated, hasErasures });
  }

  /** Makes room up to `sequence` in one step. */
  reserve(sequence: number): void {
    if (sequence >= this.columns.type.length)
      this.data.columns = allocateColumns(Math.ceil(sequence * 1.25), this.columns);
  }

  /** Applies the entries that follow the head. `lastLine` is the text of the last, whose hash becomes the head's. */
  apply(entries: Entry[], lastLine: string): void {
    const sequence = this.head.sequence + entries.length;
    this.reserve(sequence);
    for (const entry of entries) this.#apply(entry);
    this.head = { sequence, hash: sha256(lastLine) };
  }

  #apply(event: Entry): void {
    const { sequence, recordedAt } = event;
    this.columns.recordedAt[sequence] = this.#parseTime(recordedAt);
    this.columns.type[sequence] = Math.max(0, ENTRY_TYPES.indexOf(event.type as ColumnEntryType));
    switch (event.type) {
      case 'episode':
        this.#record(event, sequence);
        break;
      case 'accept':
      case 'reject':
      case 'void':
      case 'regrade':
        this.#revise(event, sequence);
        break;
      case 'board':
      case 'parameters': {
        const { model = PAPER_MODEL, assignment, parameters } = event;
        this.data.ratings.push({ sequence, value: { model, assignment, parameters } });
        if (event.type === 'board') this.data.simulated = event.kind === 'simulated';
        this.columns.reason[sequence] = indexIn(this.#reasons, event.type === 'board' ? undefined : event.reason);
        break;
      }
      case 'suite':
        this.data.suite = event.suite;
        break;
      case 'agent':
        this.agents.change(event.agent, sequence, ({ id, retired }) => ({ id, ...event.profile, retired }));
        this.agents.unapproved[event.unapproved ? 'add' : 'delete'](event.agent);
        break;
      case 'retire':
      case 'reinstate': {
        const retired = event.type === 'retire' ? { at: recordedAt, reason: event.reason } : undefined;
        this.agents.change(event.agent, sequence, (agent) => ({ ...agent, retired }));
        break;
      }
      case 'release':
        this.releases.push(releaseOf(event));
        break;
      case 'erase':
        this.hasErasures = true;
        break;
    }
  }

  #record(event: EventOf<'episode'>, number: number): void {
    const { columns } = this;
    columns.episode[number] = number;
    columns.score[number] = event.score;
    columns.agent[number] = this.agents.register(event.agent, number);
    columns.worker[number] = indexIn(this.workers, event.worker);
    columns.task[number] = indexIn(this.#tasks, event.task);
    columns.occupation[number] = indexIn(this.#occupations, event.occupation);
    columns.sector[number] = indexIn(this.#sectors, event.sector);
    columns.source[number] = this.#sources.intern(event.vendor ?? OPERATOR_SOURCE);
    columns.vendorRun[number] = Number(event.trial !== undefined);
    columns.day[number] = dayOf(this.#parseDate(event.date));
    columns.minutes[number] = event.effort?.minutes ?? Number.NaN;
    columns.costUsd[number] = event.effort?.costUsd ?? Number.NaN;
    columns.tokens[number] = event.effort?.tokens ?? Number.NaN;
    if (event.effort?.utility) this.data.curves = this.#curves.add(number, event.effort.utility);
    if (event.vendor === undefined) columns.countedAt[number] = number;
    this.#count(number, number, 1);
  }

  #revise(event: EventOf<'accept' | 'reject' | 'void' | 'regrade'>, sequence: number): void {
    const { columns } = this;
    const { episode } = event;
    columns.episode[sequence] = episode;
    columns.reason[sequence] = event.type === 'accept' ? NONE : this.#reasons.intern(event.reason);
    if (event.type === 'accept') this.agents.unapproved.delete(this.agents.ids[columns.agent[episode]]);
    if (event.type === 'regrade') {
      let grade = episode;
      while (columns.regradedAt[grade] !== 0) grade = columns.regradedAt[grade];
      columns.score[sequence] = event.score;
      columns.regradedAt[grade] = sequence;
    } else {
      this.#count(episode, sequence, -1);
      columns[event.type === 'accept' ? 'countedAt' : 'droppedAt'][episode] = sequence;
      this.#count(episode, sequence, 1);
    }
  }

  #count(episode: number, sequence: number, change: 1 | -1): void {
    const status = statusAt(this.columns, episode, sequence);
    if (status === 'counted' && this.columns.worker[episode] !== NONE) this.rated += change;
    if (status !== 'pending') return;
    const source = this.data.sources[this.columns.source[episode]];
    this.#pending.set(source, this.pendingFrom(source) + change);
  }
}

const indexIn = (index: IdIndex, id: string | undefined): number => (id === undefined ? NONE : index.intern(id));

/** Neighbouring entries mostly share their time and date, and parsing them is slow. */
function memoizeLast(parse: (text: string) => number): (text: string) => number {
  let [lastText, lastValue] = ['', 0];
  return (text) => {
    if (text !== lastText) [lastText, lastValue] = [text, parse(text)];
    return lastValue;
  };
}
