import { Refusal } from '../../core/errors.ts';
import { DEFAULT_MODEL, type ModelName, modelNamed } from '../../rating/models.ts';
import { type Caller, canWrite, OPERATOR, sourceOf } from '../access/caller.ts';
import type { Agent } from '../ledger/agents.ts';
import { noSuchAgent } from '../ledger/agents.ts';
import type { BoardSettings } from '../ledger/board.ts';
import { type Dated, type LedgerData, sequenceAtTime } from '../ledger/columns.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Source } from '../ledger/store.ts';
import type { Analyses, AnalysisRequest } from './analyses.ts';
import type { JobArguments, JobName, JobResult } from './jobs/index.ts';
import type { LiveStandings } from './live-standings.ts';
import type { Stamp } from './schema.ts';
import { type Filter, isFiltered } from './selection.ts';
import type { Standings, StandingsRequest } from './standings.ts';

/** A point in a ledger. */
export type Moment = { sequence: number } | { instant: number };

export interface OpenBoard {
  ledger: Ledger;
  /** For each model that has a live filter. */
  live: Map<ModelName, LiveStandings>;
  analyses: Analyses;
}

export interface Access {
  caller: Caller;
  /** Called before costly work. It throws if the caller is over its rate limit. */
  checkRateLimit(): void;
}

/** For the service's own work, which has no rate limit. */
export const SERVICE_ACCESS: Access = { caller: OPERATOR, checkRateLimit: () => {} };

/** One caller's view of a board at one sequence. Later writes do not show in it. */
export class BoardView implements AnalysisRequest {
  /** Set once any part of an answer has come from a slightly earlier sequence, or from outside the ledger. */
  isBehind = false;
  #isCounted = false;
  readonly #open: OpenBoard;
  readonly #access: Access;

  constructor(
    readonly settings: BoardSettings,
    open: OpenBoard,
    access: Access,
    readonly sequence: number,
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

  get caller(): Caller {
    return this.#access.caller;
  }

  /** Counts against the caller's rate limit, once for each view however many jobs it starts. */
  checkRateLimit(): void {
    if (!this.#isCounted) this.#access.checkRateLimit();
    this.#isCounted = true;
  }

  asOf(moment: Moment | undefined): BoardView {
    if (!moment) return this;
    return new BoardView(this.settings, this.#open, this.#access, this.sequenceOf(moment, 'asOf'), false);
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
    if (!canWrite(caller, this.board)) throw new Refusal('forbidden', `This key is not for the board "${this.board}".`);
    return caller.role === 'operator' ? [...this.data.sources] : [sourceOf(caller)];
  }

  async ask<Name extends JobName>(name: Name, ...rest: JobArguments<Name>): Promise<Dated<JobResult<Name>>> {
    const answer = await this.#open.analyses.ask(this, name, ...rest);
    this.isBehind ||= answer.sequence < this.sequence;
    return answer;
  }

  standings<Name extends ModelName>(
    { model = DEFAULT_MODEL as Name, of = 'agents', pairs = false }: Partial<StandingsRequest<Name>> = {},
    filter: Filter = {},
  ): Promise<Dated<Standings<Name>>> {
    return this.#standings({ model, of, pairs }, filter) as Promise<Dated<Standings<Name>>>;
  }

  async #standings(request: StandingsRequest, filter: Filter): Promise<Dated<Standings>> {
    const { model, of, pairs } = request;
    const live = this.#open.live.get(model);
    if (live && of === 'agents' && !pairs && this.isLatest && !isFiltered(filter)) return live.at(this.sequence);
    if (!modelNamed(model).isSlow) return this.ask('quickFit', filter, request);
    const { sequence, value } = await this.ask('slowFit', filter, model);
    return { sequence, value: value[of] };
  }
}
