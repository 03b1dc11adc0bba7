import { type Command, Option } from 'commander';
import type { LiveSession, NewLiveSession } from '../../client/index.ts';
import type { ServerOptions } from '../../platform/server.ts';
import { linkCommand, type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { isModule, parsePositive } from '../gym/options.ts';
import { parseWhole } from '../options.ts';
import { count, report, table, tell } from '../output.ts';
import { withSettings } from '../settings/setting.ts';
import { environmentOption, HOSTED, LIVE, LOCATION } from '../settings/table.ts';

interface InviteOptions extends ServiceOptions {
  worker?: string;
  task?: string;
  agent?: string;
  sessions?: number;
  days?: number;
}

export function addLive(program: Command): void {
  const live = program
    .command('live')
    .description('work with an agent in the browser, and manage live sessions')
    .enablePositionalOptions();

  const play = live
    .command('play', { isDefault: true })
    .description('serve the workspace on this machine, and print a link to it (the default)')
    .argument('[task]', "a module, short for --environment; or a task's folder or id, to play in a shared folder")
    .option('--worker <id>', 'who you are on the boards; private', 'me');
  withSettings(play, {
    'Options:': LOCATION,
    'Live sessions:': LIVE,
    'Hosted agents (docs/reference/agents.md):': HOSTED,
  }).action(async (task: string | undefined, options: ServerOptions & { worker: string }) => {
    const isOwn = task !== undefined && isModule(task);
    const environment = [isOwn ? task : [], options.environment ?? []].flat();
    await (await import('../live/play.ts')).play({ ...options, environment }, isOwn ? undefined : task);
  });

  linkCommand(live, 'start <task>', 'start a session, and print the links to its seats')
    .option('--case <number>', 'from 0 (default: 0)', parseWhole)
    .addOption(new Option('--request <text>', "the person's own request").conflicts('case'))
    .option(
      '--agent <name>',
      'one that the server offers, or any name with --remote (default: baseline, or remote-agent)',
    )
    .option('--remote', 'the agent takes its seat over HTTP or MCP')
    .option('--simulated-user', 'a remote agent plays against the simulated user')
    .option('--ask-first', "the agent's edits wait for the person to accept them")
    .option('--worker <id>', 'who the person is on the boards; private')
    .addOption(environmentOption())
    .action(async (task: string, given: ServiceOptions & Partial<NewLiveSession>) => {
      const options = await withModuleAsTask({ ...given, task });
      const { request, remote, simulatedUser, askFirst, worker } = options;
      const agent = options.agent ?? (remote ? 'remote-agent' : 'baseline');
      const plan = { task: options.task, request, agent, remote, simulatedUser, askFirst, worker };
      const number = options.case ?? (request === undefined ? 0 : undefined);
      const started = await withClient(options, (client) => client.live.start({ ...plan, case: number }));
      report(started, options, ({ person, agent: seat }) =>
        [person && `Person: ${person}`, seat && `Agent:  ${seat}`].filter(Boolean).join('\n'),
      );
    });

  linkCommand(live, 'invite', 'print a link with which someone can start sessions')
    .option('--worker <id>', 'who it is for; private')
    .option('--task <task>', "the only task that it opens: an environment, or a task's id in the bank")
    .option('--agent <name>', 'the only agent that it opens')
    .option('--sessions <n>', 'how many it may start (default: 1)', parsePositive)
    .option('--days <n>', 'how long it lasts (default: 7)', parsePositive)
    .addOption(environmentOption())
    .action(async (given: InviteOptions) => {
      const options = await withModuleAsTask(given);
      const { worker, task, agent, sessions, days } = options;
      const made = await withClient(options, (client) => client.live.invite({ worker, task, agent, sessions, days }));
      report(made, options, ({ link }) => link);
    });

  serviceCommand(live, 'invitations', 'list invitations').action(async (options: ServiceOptions) => {
    report(await withClient(options, (client) => client.live.invitations()), options, (list) =>
      table(list, {
        id: ({ id }) => id,
        worker: ({ worker }) => worker,
        task: ({ task }) => task,
        agent: ({ agent }) => agent,
        'sessions left': ({ sessionsLeft }) => sessionsLeft,
        expires: ({ expiresAt }) => expiresAt.slice(0, 10),
      }),
    );
  });

  serviceCommand(live, 'revoke <invitation>', 'withdraw an invitation').action(
    async (id: string, options: ServiceOptions) => {
      await withClient(options, (client) => client.live.revokeInvitation(id));
      report({ id }, options, () => `Withdrew ${id}.`);
    },
  );

  serviceCommand(live, 'list', 'list sessions, newest first')
    .option('--limit <n>', 'at most 1000', parsePositive, 100)
    .option('--after <session>', 'the last one of the page before')
    .action(async (options: ServiceOptions & { limit: number; after?: string }) => {
      const { limit, after } = options;
      report(await withClient(options, (client) => client.live.sessions({ limit, after })), options, sessionsText);
    });

  serviceCommand(live, 'score <session>', 'try again to score a session')
    .addOption(environmentOption())
    .action(async (id: string, options: ServiceOptions) => {
      tell('Scoring. If a judge is needed and is down, this lasts until its retries are over.');
      const session = await withClient(options, (client) => client.live.score(id));
      report(session, options, () => sessionsText([session]));
      if (session.state === 'playing') tell('It is still being played, and is scored when it ends.');
      if (session.state !== 'scored' || session.problem) process.exitCode = 1;
    });

  serviceCommand(live, 'export [session]', 'write ended sessions as run folders, for `evaluate`')
    .requiredOption('--out <dir>', 'where the folders go')
    .action(async (session: string | undefined, options: ServiceOptions & { out: string }) => {
      const { unzipRuns } = await import('../live/unzip-runs.ts');
      const runs = await withClient(options, async (client) =>
        unzipRuns(await client.live.export(session), options.out),
      );
      tell(`Wrote ${count(runs.length, 'run folder')}.`);
      report(runs, options, () => runs.join('\n'));
    });

  serviceCommand(live, 'erase <session>', 'stop a session, and erase its log and files').action(
    async (id: string, options: ServiceOptions) => {
      report(await withClient(options, (client) => client.live.erase(id)), options, () => `Erased ${id}.`);
    },
  );
}

/** Lets the path of a module stand for the name of its environment. */
async function withModuleAsTask<Options extends ServiceOptions & { task?: string }>(
  options: Options,
): Promise<Options> {
  const { task, environment = [] } = options;
  if (!task || !isModule(task)) return options;
  const { loadEnvironment } = await import('../../platform/environments.ts');
  const { name } = await loadEnvironment(task, { rules: 'standard' });
  return { ...options, task: name, environment: [task, ...environment] };
}

const sessionsText = (sessions: LiveSession[]): string =>
  table(sessions, {
    id: ({ id }) => id,
    started: ({ createdAt }) => createdAt.slice(0, 16).replace('T', ' '),
    task: (session) => session.bankTask ?? `${session.task} ${session.case ?? '(own)'}`,
    agent: ({ agent }) => agent,
    worker: ({ worker }) => worker,
    state: ({ state }) => state,
    score: ({ score }) => score?.toFixed(1),
    preferred: ({ preferred }) => preferred,
    problem: ({ problem }) => problem,
  });
