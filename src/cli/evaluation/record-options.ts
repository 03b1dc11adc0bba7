import { type Command, Option } from 'commander';
import type { BoardOptions } from '../connect.ts';
import { withServiceOptions } from '../options.ts';

export interface RecordOptions extends BoardOptions {
  record?: boolean;
  agentId?: string;
}

/** Where episodes go. */
export const withBoardOptions = (command: Command): Command =>
  withServiceOptions(command).addOption(
    new Option('--board <id>', 'the simulated board to record on; created if necessary').default('simulated'),
  );

/** `--db`, `--url` and `--board` imply `--record`. DATABASE_URL in the environment does not. */
export function withRecordOptions(command: Command, { namesAgent = true } = {}): Command {
  command
    .optionsGroup('Leaderboard:')
    .option('--record', 'record the sessions as episodes; --db, --url and --board imply it');
  if (namesAgent) command.option('--agent-id <id>', "the agent's id on the board (default: from its model and kind)");
  return withBoardOptions(command).hook('preAction', () => {
    if (['db', 'url', 'board'].some((name) => command.getOptionValueSource(name) === 'cli'))
      command.setOptionValue('record', true);
  });
}
