import { TokenBudget } from '../llm/budget.ts';
import { connect, type ModelConnection } from '../llm/connect.ts';
import type { Model } from '../llm/model.ts';
import type { Usage } from '../llm/provider.ts';

/** A session's token limit. Running out counts against the team, so the error is not an `Outage`. */
export class SessionBudget extends TokenBudget {
  constructor(limit: number, spent: Usage = { input: 0, output: 0 }) {
    super(limit);
    this.spend(spent);
  }

  override check(): void {
    if (this.spent.input + this.spent.output >= this.limit)
      throw new Error(`This session has used its ${this.limit.toLocaleString('en-US')} tokens.`);
  }

  model(connection: ModelConnection | undefined, onCall?: () => void): Model | undefined {
    return connection && connect({ ...connection, budget: this }, onCall);
  }
}
