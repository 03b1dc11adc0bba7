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
    const options = { ...given, suites };
    const db = command.getOptionValueSource('db') === 'cli' ? options.db : undefined;
    await (await import('../run-server.ts')).runServer(options, (server) => greeting(server, db));
  });
}

function greeting({ url, isEmpty }: RunningServer, db: string | undefined): string {
  const running = `collabskill is at ${url}\n`;
  if (!isEmpty) return running;
  const where = db === undefined ? '' : ` --db '${withoutSecrets(db).replaceAll("'", "'\\''")}'`;
  return `${running}
The board "main" has no episodes yet. In another terminal, make a key and post one:

  export COLLABSKILL_KEY=$(npx collabskill keys create --role operator${where})
  curl ${url}/api/v1/boards/main/episodes -H "Authorization: Bearer $COLLABSKILL_KEY" \\
    -H 'Content-Type: application/json' -d '{"id":"e1","agent":"orca-2","worker":"w17","score":81.5}'

Or import a file:

  npx collabskill import episodes.csv${where}

`;
}
