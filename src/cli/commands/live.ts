import { type Command, Option } from 'commander';
import type { LiveSession, NewLiveSession } from '../../client/index.ts';
import type { ServerOptions } from '../../platform/server.ts';
import { linkCommand, type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { isModule, parsePositive } from '../gym/options.ts';
import { parseWhole } from '../options.ts';
import { count, percent, report, table, tell } from '../output.ts';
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
    .argument('[task]', 'your own environment module, or the folder or id of a task')
    .option('--worker <id>', 'your worker id, which stays private', 'me');
  withSettings(play, {
    'Options:': LOCATION,
    'Live sessions:': LIVE,
    'Hosted agents (docs/reference/agents.md):': HOSTED,
  }).action(async (task: string | undefined, options: ServerOptions & { worker: string }) => {
    const isOwn = task !== undefined && isModule(task);
    const environment = [isOwn ? task : [], options.environment ?? []].flat();
    await (await import('../live/play.ts')).play({ ...options, environment }, isOwn ? undefined : task);
  });

  linkCommand(live, 'start <task>', "start a session, and print the participants' links")
    .option('--case <number>', "the case's number, counted from 0 (default: 0)", parseWhole)
    .addOption(new Option('--request <text>', "the person's own request, instead of a set case").conflicts('case'))
    .option(
      '--agent <name>',
      'an agent that the server offers, or any name with --remote (default: baseline, or remote-agent)',
    )
    .option('--remote', 'the agent connects over HTTP or MCP')
    .option('--simulated-user', 'pair the remote agent with the simulated user')
    .option('--ask-first', "the agent's edits wait for the person to accept them")
    .option('--worker <id>', "the person's worker id, which stays private")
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
    .option('--worker <id>', "the invited person's worker id, which stays private")
    .option('--task <task>', 'allow only this environment, or this task from the bank')
    .option('--agent <name>', 'allow only this agent')
    .option('--sessions <n>', 'number of sessions that the link can start (default: 1)', parsePositive)
    .option('--days <n>', 'days until the invitation expires (default: 7)', parsePositive)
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
    .option('--limit <n>', 'number of sessions to list, up to 1000', parsePositive, 100)
    .option('--after <session>', 'continue after this session')
    .action(async (options: ServiceOptions & { limit: number; after?: string }) => {
      const { limit, after } = options;
      report(await withClient(options, (client) => client.live.sessions({ limit, after })), options, sessionsText);
    });

  serviceCommand(live, 'win-rate', "how often people chose their team's result over an agent's alone").action(
    async (options: ServiceOptions) => {
      report(await withClient(options, (client) => client.live.winRate()), options, ({ all, agents }) =>
        all
          ? table([...agents, { ...all, agent: '(all)' }], {
              agent: ({ agent }) => agent,
              team: ({ team }) => team,
              tie: ({ tie }) => tie,
              alone: ({ autonomous }) => autonomous,
              'win rate': ({ winRate }) => percent(winRate),
              '95% interval': ({ interval }) => interval.map(percent).join(' to '),
            })
          : 'Nobody has made a blind choice yet.',
      );
    },
  );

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
    .requiredOption('--out <dir>', 'folder to write the runs to')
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
