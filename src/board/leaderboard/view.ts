import { Refusal } from '../../core/errors.ts';
import type { CalibratedFit } from '../../rating/calibrated/fit.ts';
import { type ModelName, modelNamed, PAPER_MODEL } from '../../rating/models.ts';
import { type Caller, canWrite, notForBoard, OPERATOR, sourceOf } from '../access/caller.ts';
import type { Agent } from '../ledger/agents.ts';
import { noSuchAgent } from '../ledger/agents.ts';
import type { BoardSettings, Rating } from '../ledger/board.ts';
import { type Dated, type LedgerData, ratingAt, sequenceAtTime } from '../ledger/columns.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type Release, releaseNamed } from '../ledger/releases.ts';
import type { Source } from '../ledger/store.ts';
import type { Analyses, AnalysisRequest, Waiter } from './analyses.ts';
import type { JobArguments, JobName, JobResult } from './jobs/index.ts';
import type { LiveFit, PresentFit } from './live-fit.ts';
import type { LiveStandings } from './live-standings.ts';
import type { Stamp } from './schema.ts';
import { type Filter, isFiltered } from './selection.ts';
import type { Standings, StandingsRequest } from './standings.ts';

/** A point in a ledger. */
export type Moment = { sequence: number } | { instant: number };

/** What a request asks for in place of the present board: a moment, or a release by its name. */
export interface PastBoard {
  asOf?: Moment;
  release?: string;
}

export interface OpenBoard {
  ledger: Ledger;
  liveFit: LiveFit;
  /** For each model that has an exact live filter. */
  live: Map<ModelName, LiveStandings>;
  analyses: Analyses;
}

export interface Access {
  caller: Caller;
  /** Called before costly work. It throws if the caller is over its rate limit. */
  checkRateLimit(): void;
  /** Absent for the service's own work. */
  waiter?(): Waiter;
}

/** For the service's own work, which has no rate limit. */
export const SERVICE_ACCESS: Access = { caller: OPERATOR, checkRateLimit: () => {} };

/** One caller's view of a board at one sequence. If a busy board's live standings turn out to be later, it moves on to them, once. */
export class BoardView implements AnalysisRequest {
  /** Set once any part of an answer has come from a slightly earlier sequence, or from outside the ledger. */
  isBehind = false;
  #isCounted = false;
  #presentFit: Promise<PresentFit> | undefined;
  #exactStandings: Promise<Dated<Standings>> | undefined;
  readonly #open: OpenBoard;
  readonly #access: Access;

  constructor(
    readonly settings: BoardSettings,
    open: OpenBoard,
    access: Access,
    public sequence: number,
    readonly isLatest = true,
  ) {
    this.#open = open;
    this.#access = access;
  }

  get board(): string {
    return this.settings.id;
  }

  get ledger(): Ledger {
    return this.#open.ledger;
  }

  get data(): LedgerData {
    return this.ledger.state.data;
  }

  /** The board's model, assignment and parameters at this view's sequence. */
  get rating(): Rating {
    return ratingAt(this.data, this.sequence);
  }

  /** Changes when a full fit ends, which can give the same sequence a new answer. */
  get fitRevision(): number {
    return this.#open.liveFit.revision;
  }

  get caller(): Caller {
    return this.#access.caller;
  }

  /** Counts against the caller's rate limit, once for each view however many jobs it starts. */
  checkRateLimit(): void {
    if (!this.#isCounted) this.#access.checkRateLimit();
    this.#isCounted = true;
  }

  waiter(): Waiter {
    return this.#access.waiter?.() ?? {};
  }

  /** A release's view has the title that the board had then. */
  asOf({ asOf, release: name }: PastBoard): BoardView {
    if (name === undefined) return asOf ? this.pinnedTo(this.sequenceOf(asOf, 'asOf')) : this;
    if (asOf) throw Refusal.of('invalid', [{ field: 'release', message: 'cannot be given together with asOf' }]);
    const { sequence, title } = this.releaseNamed(name);
    return this.pinnedTo(sequence, { ...this.settings, title });
  }

  releaseNamed(name: string): Release {
    return releaseNamed(this.ledger.state.releases, name);
  }

  /** A view whose answers are all settled, and of exactly this sequence. */
  pinnedTo(sequence: number, settings = this.settings): BoardView {
    const access = { ...this.#access, checkRateLimit: () => this.checkRateLimit() };
    return new BoardView(settings, this.#open, access, sequence, false);
  }

  /** Standings can be a little ahead of a view, or behind it. This is the view in which to ask for the rest of their answer. */
  at(sequence: number): BoardView {
    if (sequence === this.sequence) return this;
    return sequence > this.sequence ? this.after(sequence) : this.pinnedTo(sequence);
  }

  /** The view that shows a write just made. */
  after(sequence: number): BoardView {
    return new BoardView(this.settings, this.#open, this.#access, sequence);
  }

  /** A moment before the board was created gives its first entry. */
  sequenceOf(moment: Moment, field: string): number {
    const sequence =
      'sequence' in moment ? moment.sequence : sequenceAtTime(this.data.columns, moment.instant, this.sequence);
    if (sequence > this.sequence) {
      throw Refusal.of('invalid', [{ field, message: `is past the last entry, ${this.sequence}` }]);
    }
    return Math.max(1, sequence);
  }

  async stamp(sequence = this.sequence): Promise<Stamp> {
    return { board: this.board, sequence, hash: await this.ledger.hashAt(sequence) };
  }

  agents(sequence = this.sequence): Agent[] {
    return this.ledger.state.agents.list(sequence);
  }

  agent(id: string): Agent {
    const agent = this.ledger.state.agents.get(id, this.sequence);
    if (!agent) throw noSuchAgent(id);
    return agent;
  }

  agentIndex(id: string): number {
    return this.ledger.state.agents.indexOf(this.agent(id).id) as number;
  }

  /** The sources whose private side the caller may see: a vendor's own, or all for an operator. */
  ownSources(asking: string): Source[] {
    const { caller } = this;
    if (caller.role === 'public') throw new Refusal('unauthenticated', `Asking by ${asking} needs a key.`);
    if (!canWrite(caller, this.board)) throw notForBoard(caller, this.board);
    return caller.role === 'operator' ? [...this.data.sources] : [sourceOf(caller)];
  }

  async ask<Name extends JobName>(name: Name, ...rest: JobArguments<Name>): Promise<Dated<JobResult<Name>>> {
    const answer = await this.#open.analyses.ask(this, name, ...rest);
    this.isBehind ||= answer.sequence < this.sequence;
    return answer;
  }

  /** On a long ledger the result can be an earlier one, or missing. */
  async askSoon<Name extends JobName>(
    name: Name,
    ...rest: JobArguments<Name>
  ): Promise<Dated<JobResult<Name>> | undefined> {
    const answer = await this.#open.analyses.askSoon(this, name, ...rest);
    this.isBehind ||= (answer?.sequence ?? 0) < this.sequence;
    return answer;
  }

  /** By the board's own model, unless another is named. */
  standings<Name extends ModelName>(
    { model, of = 'agents', pairs = false }: Partial<StandingsRequest<Name>> = {},
    filter: Filter = {},
  ): Promise<Dated<Standings<Name>>> {
    const standings = this.#standings({ model: model ?? this.rating.model, of, pairs }, filter);
    const answer = model ? standings : standings.catch((error) => this.#fallBack(error, { of, pairs }, filter));
    return answer as Promise<Dated<Standings<Name>>>;
  }

  /** A board keeps its front page when its own model cannot be fitted. A past board's ranks must not depend on a passing fault. */
  async #fallBack(error: unknown, request: Omit<StandingsRequest, 'model'>, filter: Filter): Promise<Dated<Standings>> {
    const isTooLarge = error instanceof Refusal && error.kind === 'conflict';
    const isFault = !(error instanceof Refusal) && (error as Error).name !== 'AbortError';
    if (!(isTooLarge || (isFault && this.isLatest)) || this.rating.model === PAPER_MODEL) throw error;
    const { sequence, value } = await this.#standings({ ...request, model: PAPER_MODEL }, filter);
    // A board that is too large stays so, whereas a fit that failed is tried again.
    this.isBehind ||= isFault;
    const cause = isTooLarge ? error.message : 'The calibrated model could not be fitted just now.';
    const warning = { code: 'paper-model', message: `${cause} These figures are from the paper’s model.` };
    return { sequence, value: { ...value, warnings: [warning, ...value.warnings] } };
  }

  /**
   * The full calibrated fit behind `standings`, for an analysis to use in place of a fit of its own.
   * It is indexed like `selectDesign(data, sequence, filter)` at the sequence that it is dated with.
   */
  async fullFit(filter: Filter = {}): Promise<Dated<CalibratedFit>> {
    if (this.isLatest && !isFiltered(filter)) return (await this.#present()).fullFit;
    const { sequence, value } = await this.standings({ model: 'calibrated' }, filter);
    return { sequence, value: value.fit };
  }

  /** One for the view, so that all parts of an answer agree even if a fit ends between them. */
  #present(): Promise<PresentFit> {
    this.#presentFit ??= this.#open.liveFit.at(this.sequence, 'agents').then((present) => this.#moveTo(present));
    return this.#presentFit;
  }

  /** So that the rest of an answer reflects the same sequence as the board's own standings. */
  #moveTo<T extends Dated<Standings>>(standings: T): T {
    if (standings.value.model === this.rating.model) this.sequence = standings.sequence;
    return standings;
  }

  async #standings(request: StandingsRequest, filter: Filter): Promise<Dated<Standings>> {
    const { model, of, pairs } = request;
    const isLive = this.isLatest && !isFiltered(filter);
    if (isLive && model === 'calibrated') {
      // There can be a great many workers to sort.
      if (of === 'workers') this.checkRateLimit();
      const { sequence, value } = await (of === 'agents' ? this.#present() : this.#open.liveFit.at(this.sequence, of));
      return { sequence, value };
    }
    const live = this.#open.live.get(model);
    if (isLive && live && of === 'agents' && !pairs) {
      this.#exactStandings ??= live.at(this.sequence).then((standings) => this.#moveTo(standings));
      return this.#exactStandings;
    }
    if (!modelNamed(model).isSlow) return this.ask('quickFit', filter, request);
    const { sequence, value } = await this.ask('slowFit', filter, model);
    return { sequence, value: value[of] };
  }
}
