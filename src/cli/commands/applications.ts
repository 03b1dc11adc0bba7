import { type Command, Option } from 'commander';
import { applicationStatus } from '../../board/vendors/applications.ts';
import type { Application } from '../../client/index.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { report, table } from '../output.ts';

const applicationsText = (applications: Application[]): string =>
  table(applications, {
    id: ({ id }) => id,
    status: ({ status }) => status,
    board: ({ board }) => board,
    vendor: ({ vendor }) => vendor,
    note: ({ nameTakenBy, isKnownVendor }) =>
      nameTakenBy ? `name taken by ${nameTakenBy}` : isKnownVendor ? 'sent with its key' : '',
    agent: ({ agent }) => agent,
    contact: ({ contact }) => contact,
    sent: ({ createdAt }) => createdAt.slice(0, 10),
    message: ({ message }) => message,
  });

export function addApplications(program: Command): void {
  const applications = program
    .command('applications')
    .description("list, approve, reject and delete vendors' applications");

  serviceCommand(applications, 'list', 'list the applications to every board, oldest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(applicationStatus.options))
    .action(async (options: ServiceOptions & { status?: Application['status'] }) => {
      report(await withClient(options, (client) => client.applications(options.status)), options, applicationsText);
    });

  serviceCommand(applications, 'approve <id>', 'approve an application, so that the applicant can collect a key')
    .option('--vendor <name>', 'use this vendor name instead of the one in the application')
    .option(
      '--board <id>',
      'a board that the vendor can write to; repeat for more (default: the one applied to)',
      (id, ids: string[] = []) => [...ids, ...id.split(',')],
    )
    .action(async (id: string, options: ServiceOptions & { vendor?: string; board?: string[] }) => {
      const approval = { vendor: options.vendor, boards: options.board };
      report(
        await withClient(options, (client) => client.approveApplication(id, approval)),
        options,
        ({ vendor, boards, contact }) =>
          `Approved ${vendor} for ${boards.join(', ')}. Its link now gives it a key. No mail is sent, so you may tell ${contact}.`,
      );
    });

  serviceCommand(applications, 'reject <ids...>', 'reject applications')
    .requiredOption('--reason <text>', 'the reason, which the applicant sees')
    .action(async (ids: string[], options: ServiceOptions & { reason: string }) => {
      const rejected = await withClient(options, async (client) => {
        const done: Application[] = [];
        for (const id of ids) done.push(await client.rejectApplication(id, options.reason));
        return done;
      });
      report(rejected, options, applicationsText);
    });

  serviceCommand(applications, 'delete <ids...>', 'delete applications, including their contact details').action(
    async (ids: string[], options: ServiceOptions) => {
      await withClient(options, async (client) => {
        for (const id of ids) await client.deleteApplication(id);
      });
      report(ids, options, () => `Deleted ${ids.join(', ')}.`);
    },
  );
}
