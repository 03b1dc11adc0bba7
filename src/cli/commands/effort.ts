import { type Command, Option } from 'commander';
import type { CsvCell } from '../../files/write-csv.ts';
import type { TranscriptEffort } from '../../transcripts/effort.ts';
import type { EffortRow } from '../../transcripts/find-transcripts.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { count, report, table, tell } from '../output.ts';

export function addEffort(program: Command): void {
  program
    .command('effort <transcript...>')
    .description('count the human turns, tool calls, tokens and time in the logs of agents such as Claude Code')
    .addOption(new Option('--csv', 'print a row for each session, for `import`').conflicts('json'))
    .addOption(jsonOption())
    .action(async (paths: string[], options: JsonOption & { csv?: boolean }) => {
      const { effortRows, isFolder } = await import('../../transcripts/find-transcripts.ts');
      const rows = effortRows(paths, { warn: (message) => tell(`warning: ${message}`) });
      if (options.csv) {
        const { csvText } = await import('../../files/write-csv.ts');
        const cells = rows.map((row) => Object.values(COLUMNS).map((cellOf) => cellOf(row)));
        // A log's text must not send escape sequences to the terminal.
        process.stdout.write(csvText([Object.keys(COLUMNS), ...cells]).replace(/[^\P{Cc}\r\n]/gu, '\uFFFD'));
      } else if (paths.length > 1 || isFolder(paths[0])) {
        report(rows, options, rowsText);
      } else {
        const { id, date, agent, path, ...effort } = rows[0];
        report(effort, options, effortText);
      }
    });
}

/** None means that the log does not say. */
const totalTokens = ({ tokens }: EffortRow): number | undefined => tokens.input + tokens.output || undefined;

/** Under the names that `import` knows. Minutes have two decimals, since it could take 1.234 for a thousand. */
const COLUMNS: Record<string, (row: EffortRow) => CsvCell> = {
  id: ({ id }) => id,
  date: ({ date }) => date,
  agent: ({ agent }) => agent,
  model: ({ model }) => model,
  format: ({ format }) => format,
  rounds: ({ humanTurns }) => humanTurns,
  minutes: ({ minutes }) => minutes.toFixed(2),
  tokens: totalTokens,
  tool_calls: ({ toolCalls }) => toolCalls,
  log_path: ({ path }) => path,
};

const rowsText = (rows: EffortRow[]): string =>
  table(rows, {
    id: ({ id }) => id,
    date: ({ date }) => date?.slice(0, 16).replace('T', ' '),
    format: ({ format }) => format,
    model: ({ model }) => model,
    'human turns': ({ humanTurns }) => count(humanTurns),
    'tool calls': ({ toolCalls }) => count(toolCalls),
    minutes: ({ minutes }) => minutes.toFixed(1),
    tokens: (row) => totalTokens(row)?.toLocaleString('en'),
  });

function effortText({ format, model, humanTurns, toolCalls, minutes, tokens, subagents }: TranscriptEffort): string {
  const lines = {
    Format: format,
    Model: model ?? 'not named',
    'Human turns': count(humanTurns),
    'Tool calls': count(toolCalls),
    Minutes: `${minutes.toFixed(1)}, from the first record to the last`,
    Tokens: `${count(tokens.input)} in (${count(tokens.cached)} cached), ${count(tokens.output)} out`,
    ...(subagents && { 'Sub-agents': `${count(subagents)}, included in the tool calls and tokens` }),
  };
  return Object.entries(lines)
    .map(([name, value]) => `${name.padEnd(13)}${value}`)
    .join('\n');
}
