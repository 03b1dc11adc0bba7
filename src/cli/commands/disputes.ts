import { type Command, Option } from 'commander';
import { DISPUTE_STATUSES } from '../../board/ledger/dispute-store.ts';
import type { Dispute, DisputeDecision, DisputeQuery } from '../../client/index.ts';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { parseNumber, parseWhole } from '../options.ts';
import { report, table, tell } from '../output.ts';

const disputesText = (disputes: Dispute | Dispute[]): string =>
  table([disputes].flat(), {
    id: ({ id }) => id,
    status: ({ status }) => status,
    episode: ({ episode }) => episode,
    agent: ({ agent }) => agent,
    vendor: ({ vendor }) => vendor,
    opened: ({ openedAt }) => openedAt.slice(0, 10),
    reason: ({ reason }) => reason,
    answer: ({ settlement }) => settlement?.reason,
  });

const DECISIONS: Record<DisputeDecision['action'], string> = {
  regrade: "settle a dispute by replacing the episode's score",
  void: 'settle a dispute by taking the episode out of the ratings',
  uphold: "settle a dispute by keeping the episode's score",
};

export function addDisputes(program: Command): void {
  const disputes = program.command('disputes').description('open, list and settle disputes of episodes');

  boardCommand(disputes, 'open', 'dispute an episode of your agent')
    .argument('<number>', 'the episode number', parseWhole)
    .requiredOption('--reason <text>', 'the reason, which is sent to the operator and is not public')
    .action(async (number: number, options: BoardOptions & { reason: string }) => {
      report(await withBoard(options, (board) => board.dispute(number, options.reason)), options, disputesText);
    });

  boardCommand(disputes, 'list', 'list disputes, newest first')
    .option('--agent <id>', "only this agent's disputes")
    .addOption(new Option('--status <status>', 'only those with this status').choices(DISPUTE_STATUSES))
    .option('--offset <count>', 'number of disputes to skip', parseWhole, 0)
    .option('--limit <count>', 'number of disputes to list', parseWhole, 100)
    .action(async (options: BoardOptions & DisputeQuery & { offset: number }) => {
      const { agent, status, offset, limit } = options;
      const { disputes, counts } = await withBoard(options, (board) =>
        board.disputes({ agent, status, offset, limit }),
      );
      report(disputes, options, disputesText);
      const total = status ? counts[status] : Object.values(counts).reduce((sum, each) => sum + each);
      if (offset + disputes.length < total) tell(`There are more. Add --offset ${offset + disputes.length}.`);
    });

  for (const [action, description] of Object.entries(DECISIONS)) {
    const command = boardCommand(disputes, action, description).argument('<id>', "the dispute's id");
    if (action === 'regrade') command.requiredOption('--score <number>', 'the new score, from 0 to 100', parseNumber);
    command
      .requiredOption('--reason <text>', 'the reason, which is public and permanent; do not name people')
      .action(async (id: string, options: BoardOptions & { score?: number; reason: string }) => {
        const decision = { action, score: options.score, reason: options.reason } as DisputeDecision;
        report(await withBoard(options, (board) => board.settleDispute(id, decision)), options, disputesText);
      });
  }
}
