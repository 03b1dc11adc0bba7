import { Outage } from '../core/errors.ts';
import type { Usage } from './provider.ts';

/** Counts the tokens of any number of models. Calls already under way may overshoot the limit. */
export class TokenBudget {
  readonly spent: Usage = { input: 0, output: 0 };

  constructor(readonly limit: number = Number.POSITIVE_INFINITY) {}

  spend({ input, output }: Usage): void {
    this.spent.input += input;
    this.spent.output += output;
  }

  /** Set once the budget is spent. */
  get outage(): Outage | undefined {
    const isSpent = this.spent.input + this.spent.output >= this.limit;
    return isSpent ? new Outage(`The budget of ${this.limit} tokens is spent.`, true) : undefined;
  }

  check(): void {
    if (this.outage) throw this.outage;
  }
}
