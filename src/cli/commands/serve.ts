import type { Command } from 'commander';
import { withoutSecrets } from '../../../db/location.ts';
import type { RunningServer, ServerOptions } from '../../platform/server.ts';
import { withSettings } from '../settings/setting.ts';
import { SETTINGS } from '../settings/table.ts';

export function addServe(program: Command): void {
  const command = program.command('serve').description('serve the site and the API');

  withSettings(command, SETTINGS).action(async (given: ServerOptions & { suite?: [board: string, file: string][] }) => {
    const suites =
      given.suite && (await (await import('../trials/open-suites.ts')).openServedSuites(given.suite, given));
    const options = { ...given, suites, offersSignIn: isOnOwnTerminal(given) };
    const db = command.getOptionValueSource('db') === 'cli' ? options.db : undefined;
    await (await import('../run-server.ts')).runServer(options, (server) => greeting(server, db));
  });
}

/** Anywhere else, what is printed may reach a log, or the link may work from another machine. */
const isOnOwnTerminal = ({ host, publicUrl, trustProxy = [] }: ServerOptions): boolean =>
  process.stdout.isTTY && ['127.0.0.1', '::1', 'localhost'].includes(host) && !publicUrl && trustProxy.length === 0;

function greeting({ url, isEmpty, hasOperator, signInKey }: RunningServer, db: string | undefined): string {
  const where = db === undefined ? '' : ` --db '${withoutSecrets(db).replaceAll("'", "'\\''")}'`;
  const makeKey = `npx collabskill keys create --role operator${where}`;
  const signIn = signInKey
    ? `Open this link to sign in as the operator and set the site up. It works once, and only while this server runs:

  ${url}/console#sign-in=${signInKey}
`
    : `To set the site up, make a key in another terminal, and sign in with it at ${url}/console

  ${makeKey}
`;
  const addEpisodes = `The board "main" has no episodes yet. Upload a file in the console, or post one from another terminal:

  export COLLABSKILL_KEY=$(${makeKey})
  curl ${url}/api/v1/boards/main/episodes -H "Authorization: Bearer $COLLABSKILL_KEY" \\
    -H 'Content-Type: application/json' -d '{"id":"e1","agent":"orca-2","worker":"w17","score":81.5}'

Or import a file:

  npx collabskill import episodes.csv${where}
`;
  return [`collabskill is at ${url}\n`, !hasOperator && signIn, isEmpty && addEpisodes].filter(Boolean).join('\n');
}
