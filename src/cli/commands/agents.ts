import type { Command } from 'commander';
import type { Agent, AgentChanges } from '../../client/index.ts';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { report, table } from '../output.ts';

const agentsText = (agents: Agent | Agent[]): string =>
  table([agents].flat(), {
    id: ({ id }) => id,
    name: ({ name }) => name,
    vendor: ({ vendor }) => vendor,
    model: ({ model }) => model,
    version: ({ version }) => version,
    supersedes: ({ supersedes }) => supersedes,
    retired: ({ retired }) => retired && `${retired.at.slice(0, 10)}: ${retired.reason}`,
  });

const orCleared = (text: string | null | undefined): string | null | undefined => (text === '' ? null : text);

export function addAgents(program: Command): void {
  const agents = program.command('agents').description('list, describe, rename and retire agents');

  boardCommand(agents, 'list', 'list agents').action(async (options: BoardOptions) => {
    report(await withBoard(options, (board) => board.agents()), options, agentsText);
  });

  boardCommand(agents, 'set <id>', 'register, rename or describe an agent; an empty value clears a field')
    .option('--name <text>', 'the display name')
    .option('--vendor <name>', 'the vendor that can edit the agent and post its episodes')
    .option('--model <text>', 'the model that the agent uses')
    .option('--version <text>', "the agent's version")
    .option('--supersedes <id>', "the id of the agent's previous version")
    .option('--description <text>', "plain text for the agent's page")
    .option('--link <url>', "the agent's home page")
    .option('--licence <text>', "the agent's licence, such as MIT or Proprietary")
    .action(async (id: string, options: BoardOptions & AgentChanges) => {
      const [vendor, model, version, supersedes, description, link, licence] = [
        options.vendor,
        options.model,
        options.version,
        options.supersedes,
        options.description,
        options.link,
        options.licence,
      ].map(orCleared);
      const changes = { name: options.name, vendor, model, version, supersedes, description, link, licence };
      report(await withBoard(options, (board) => board.putAgent(id, changes)), options, agentsText);
    });

  boardCommand(agents, 'retire <id>', "stop accepting an agent's episodes; its rank and history are kept")
    .requiredOption('--reason <text>', 'the reason, which is public')
    .action(async (id: string, options: BoardOptions & { reason: string }) => {
      report(await withBoard(options, (board) => board.retireAgent(id, options.reason)), options, agentsText);
    });

  boardCommand(agents, 'reinstate <id>', "accept a retired agent's episodes again").action(
    async (id: string, options: BoardOptions) => {
      report(await withBoard(options, (board) => board.reinstateAgent(id)), options, agentsText);
    },
  );
}
