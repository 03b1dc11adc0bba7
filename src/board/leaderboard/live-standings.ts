import { type LiveFilter, MODEL_NAMES, type ModelName, modelNamed } from '../../rating/models.ts';
import { type Dated, type LedgerData, parametersAt, typeOf } from '../ledger/columns.ts';
import { type Runner, startFilter } from './jobs/index.ts';
import { changeAt, refitCost, stepCost } from './replay.ts';
import { countVendorPosted, countVendorRun, vendorEpisodes } from './selection.ts';
import { type Standings, standingsOf } from './standings.ts';

/** The most work to do between two other requests. Anything larger goes to the runner. */
const INLINE_COST = 2e7;

/** A board's present ranking of agents by one model: a filter update for each new episode, and a refit for anything else. */
export class LiveStandings {
  readonly #data: LedgerData;
  readonly #runner: Runner;
  readonly #model: ModelName;
  readonly #filter: LiveFilter;
  #state: Dated<unknown> | undefined;
  #latest: Dated<Promise<Dated<Standings>>> | undefined;

  constructor(data: LedgerData, runner: Runner, model: ModelName, filter: LiveFilter) {
    this.#model = model;
    this.#filter = filter;
    this.#data = data;
    this.#runner = runner;
  }

  /** The standings at `sequence`, or later if a later one has been asked for. */
  at(sequence: number): Promise<Dated<Standings>> {
    if (this.#latest && this.#latest.sequence >= sequence) return this.#latest.value;
    const advance = (): Promise<Dated<Standings>> => this.#advanceTo(sequence);
    const latest = { sequence, value: this.#latest?.value.then(advance, advance) ?? advance() };
    latest.value.catch(() => {
      if (this.#latest === latest) this.#latest = undefined;
    });
    this.#latest = latest;
    return latest.value;
  }

  async #advanceTo(sequence: number): Promise<Dated<Standings>> {
    const [data, model] = [this.#data, this.#model];
    this.#state = { sequence, value: await this.#stateAt(sequence) };
    const vendorPosted = countVendorPosted(data, vendorEpisodes(data, sequence));
    const vendorRun = countVendorRun(data, sequence);
    const fitted = { model, ids: data, vendorPosted, vendorRun, ...this.#filter.read(this.#state.value) };
    return { sequence, value: standingsOf(fitted, 'agents', parametersAt(data, sequence).k) };
  }

  async #stateAt(sequence: number): Promise<unknown> {
    const [data, state] = [this.#data, this.#state];
    if (state && this.#canStep(state.sequence, sequence)) {
      while (state.sequence < sequence) {
        const change = changeAt(data.columns, ++state.sequence);
        if (change?.in !== undefined) this.#filter.observe(state.value, change.agent, change.worker, change.in);
      }
      return state.value;
    }
    if (refitCost(data, sequence) <= INLINE_COST) return startFilter(data, sequence, this.#model);
    return this.#runner('startFilter', [data, sequence, this.#model]);
  }

  /** Undoing an update would leave rounding error behind, so a void or a regrade takes a refit. */
  #canStep(after: number, until: number): boolean {
    if ((until - after) * stepCost(this.#data) > INLINE_COST) return false;
    for (let sequence = after + 1; sequence <= until; sequence++) {
      if (['void', 'regrade', 'parameters'].includes(typeOf(this.#data.columns, sequence))) return false;
    }
    return true;
  }
}

/** One for each model that has a live filter. None does any work before it is first asked. */
export function liveStandingsOf(data: LedgerData, runner: Runner): Map<ModelName, LiveStandings> {
  const live = new Map<ModelName, LiveStandings>();
  for (const model of MODEL_NAMES) {
    const { liveFilter } = modelNamed(model);
    if (liveFilter) live.set(model, new LiveStandings(data, runner, model, liveFilter));
  }
  return live;
}
