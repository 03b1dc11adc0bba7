import { type Command, Option } from 'commander';
import type { NewKey } from '../../client/index.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { jsonOption, parseUrl } from '../options.ts';
import { report, table, tell } from '../output.ts';

interface CreateOptions extends ServiceOptions, Omit<NewKey, 'boards'> {
  board?: string[];
}

export function addKeys(program: Command): void {
  const keys = program.command('keys').description('create, list, replace and revoke API keys');

  serviceCommand(keys, 'create', 'create a key and print it; it cannot be shown again')
    .addOption(
      new Option('--role <role>', "the key's role; a vendor's episodes need an operator's review")
        .choices(['operator', 'vendor'])
        .makeOptionMandatory(),
    )
    .option('--vendor <name>', "the vendor's name; required for a vendor key")
    .option(
      '--board <id>',
      'a board that a vendor may write to; repeat for more (default: main)',
      (id, ids: string[] = []) => [...ids, ...id.split(',')],
    )
    .option('--label <text>', 'a note to tell keys apart')
    .action(async (options: CreateOptions, command: Command) => {
      const { role, vendor, board: boards, label } = options;
      if (role === 'vendor' && !vendor) command.error('error: a vendor key needs --vendor <name>');
      if (role === 'operator' && (vendor || boards))
        command.error('error: --vendor and --board are for vendor keys; an operator key opens every board');
      report(
        await withClient(options, async (client) => {
          const known = boards ? (await client.boards()).map(({ id }) => id) : [];
          for (const id of boards ?? []) if (!known.includes(id)) tell(`warning: there is no board "${id}" yet.`);
          return client.createKey({ role, vendor, boards, label });
        }),
        options,
        ({ key }) => key,
      );
    });

  serviceCommand(keys, 'list', 'list keys').action(async (options: ServiceOptions) => {
    report(await withClient(options, (client) => client.keys()), options, (list) =>
      table(list, {
        id: ({ id }) => id,
        role: ({ role }) => role,
        vendor: ({ vendor }) => vendor,
        boards: ({ boards }) => boards?.join(', '),
        label: ({ label }) => label,
        created: ({ createdAt }) => createdAt.slice(0, 10),
        replaces: ({ replaces }) => replaces,
        revoked: ({ revokedAt }) => revokedAt?.slice(0, 10),
      }),
    );
  });

  keys
    .command('replace')
    .description('rotate the key in COLLABSKILL_KEY; the old key works until the new one is first used')
    .requiredOption('--url <url>', 'the running service', parseUrl)
    .addOption(jsonOption())
    .action(async (options: ServiceOptions) => {
      report(await withClient(options, (client) => client.replaceKey()), options, ({ key }) => key);
    });

  serviceCommand(keys, 'revoke <id>', 'revoke a key, given its id or the key itself').action(
    async (given: string, options: ServiceOptions) => {
      const id = /^csk_([^_]+)_/.exec(given)?.[1] ?? given;
      report(await withClient(options, (client) => client.revokeKey(id)), options, () => `Revoked ${id}.`);
    },
  );
}
