import { seal } from '../board/ledger/chain.ts';

/** The arguments come as JSON, which costs the sender less than a structured clone. */
export default (inputs: string): string[] => seal(...(JSON.parse(inputs) as Parameters<typeof seal>));
