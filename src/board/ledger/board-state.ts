import { dayOf } from '../episodes/time.ts';
import { IdIndex } from '../rating/id-index.ts';
import type { Parameters } from '../rating/published/parameters.ts';
import { sha256 } from '../sha256.ts';
import { EMPTY_HEAD, type Head } from './chain.ts';
import {
  allocateColumns,
  type ColumnEntryType,
  type Columns,
  ENTRY_TYPES,
  type LedgerData,
  NONE,
  parametersAt,
  statusAt,
} from './columns.ts';
import { type Curves, CurveWriter, curvesAt } from './curves.ts';
import { Directory } from './directory.ts';
import type { Recorded, RecordedOf } from './entry.ts';
import { Roster } from './roster.ts';
import { OPERATOR_SOURCE, type Source } from './store.ts';

/** All of a state but its typed arrays, as JSON. */
export interface SavedState extends Pick<BoardState, 'head' | 'rated' | 'hasErasures'> {
  data: Omit<LedgerData, 'columns' | 'curves'>;
  agents: Roster['histories'];
  pending: [Source, number][];
}

/** A board as its entries so far leave it. */
export class BoardState {
  readonly agents = new Roster();
  readonly workers = new IdIndex();
  readonly #tasks = new IdIndex();
  readonly #occupations = new IdIndex();
  readonly #sectors = new IdIndex();
  readonly #sources = new IdIndex();
  readonly #reasons = new IdIndex();
  readonly #curves = new CurveWriter();
  readonly #pending = new Map<Source, number>();
  readonly #parseTime = rememberLast(Date.parse);
  readonly #parseDate = rememberLast(Date.parse);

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
    parameters: [],
  };

  head: Head = EMPTY_HEAD;
  /** Team episodes that count now. */
  rated = 0;
  hasErasures = false;
  directory: Directory;

  constructor(cacheBytes?: number) {
    this.directory = new Directory(this.workers.ids, cacheBytes);
  }

  get columns(): Columns {
    return this.data.columns;
  }

  get parameters(): Parameters {
    return parametersAt(this.data, this.head.sequence);
  }

  pendingFrom(source: Source): number {
    return this.#pending.get(source) ?? 0;
  }

  save(): SavedState {
    const { columns: _columns, curves: _curves, ...data } = this.data;
    const { head, rated, hasErasures } = this;
    return { data, head, rated, hasErasures, agents: this.agents.histories, pending: [...this.#pending] };
  }

  /** Fills an empty state. */
  load({ data, agents, pending, head, rated, hasErasures }: SavedState, columns: Columns, curves: Curves): void {
    this.agents.load(agents);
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
    Object.assign(this.data, { columns, parameters: data.parameters });
    Object.assign(this, { head, rated, hasErasures });
  }

  /** Makes room up to `sequence` in one step. */
  reserve(sequence: number): void {
    if (sequence >= this.columns.type.length)
      this.data.columns = allocateColumns(Math.ceil(sequence * 1.25), this.columns);
  }

  /** Takes in the entries that follow the head. `lastLine` is the text of the last. */
  apply(entries: Recorded[], lastLine: string): void {
    const { sequence } = entries[entries.length - 1];
    this.reserve(sequence);
    for (const entry of entries) this.#apply(entry);
    this.head = { sequence, hash: sha256(lastLine), recordedAt: this.columns.recordedAt[sequence] };
  }

  #apply(entry: Recorded): void {
    const { sequence } = entry;
    this.columns.recordedAt[sequence] = this.#parseTime(entry.recordedAt);
    this.columns.type[sequence] = Math.max(0, ENTRY_TYPES.indexOf(entry.type as ColumnEntryType));
    switch (entry.type) {
      case 'episode':
        this.#record(entry);
        break;
      case 'accept':
      case 'reject':
      case 'void':
      case 'regrade':
        this.#revise(entry);
        break;
      case 'board':
      case 'parameters':
        this.data.parameters.push({ sequence, value: entry.parameters });
        this.columns.reason[sequence] = indexIn(this.#reasons, entry.type === 'board' ? undefined : entry.reason);
        break;
      case 'agent':
        this.agents.change(entry.agent, sequence, ({ id, retired }) => ({ id, ...entry.profile, retired }));
        break;
      case 'retire':
      case 'reinstate': {
        const retired = entry.type === 'retire' ? { at: entry.recordedAt, reason: entry.reason } : undefined;
        this.agents.change(entry.agent, sequence, (agent) => ({ ...agent, retired }));
        break;
      }
      case 'erase':
        this.hasErasures = true;
        this.directory = this.directory.emptied();
        break;
    }
  }

  #record(entry: RecordedOf<'episode'>): void {
    const { columns } = this;
    const number = entry.sequence;
    columns.episode[number] = number;
    columns.score[number] = entry.score;
    columns.agent[number] = this.agents.enrol(entry.agent, number);
    columns.worker[number] = indexIn(this.workers, entry.worker);
    columns.task[number] = indexIn(this.#tasks, entry.task);
    columns.occupation[number] = indexIn(this.#occupations, entry.occupation);
    columns.sector[number] = indexIn(this.#sectors, entry.sector);
    columns.source[number] = this.#sources.intern(entry.vendor ?? OPERATOR_SOURCE);
    columns.day[number] = dayOf(this.#parseDate(entry.date));
    columns.minutes[number] = entry.effort?.minutes ?? Number.NaN;
    columns.costUsd[number] = entry.effort?.costUsd ?? Number.NaN;
    if (entry.effort?.utility) this.data.curves = this.#curves.add(number, entry.effort.utility);
    if (entry.vendor === undefined) columns.countedAt[number] = number;
    this.#count(number, number, 1);
  }

  #revise(entry: RecordedOf<'accept' | 'reject' | 'void' | 'regrade'>): void {
    const { columns } = this;
    const { sequence, episode } = entry;
    columns.episode[sequence] = episode;
    columns.reason[sequence] = entry.type === 'accept' ? NONE : this.#reasons.intern(entry.reason);
    if (entry.type === 'regrade') {
      let grade = episode;
      while (columns.regradedAt[grade] !== 0) grade = columns.regradedAt[grade];
      columns.score[sequence] = entry.score;
      columns.regradedAt[grade] = sequence;
    } else {
      this.#count(episode, sequence, -1);
      columns[entry.type === 'accept' ? 'countedAt' : 'droppedAt'][episode] = sequence;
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
function rememberLast(parse: (text: string) => number): (text: string) => number {
  let [lastText, lastValue] = ['', 0];
  return (text) => {
    if (text !== lastText) [lastText, lastValue] = [text, parse(text)];
    return lastValue;
  };
}
