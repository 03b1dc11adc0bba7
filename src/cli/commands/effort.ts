import type { Command } from 'commander';
import { LARGEST_TEXT, readBytes } from '../../files/text-file.ts';
import type { TranscriptEffort } from '../../transcripts/effort.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { count, report, tell } from '../output.ts';

const list = (items: string[], type: Intl.ListFormatType): string =>
  new Intl.ListFormat('en-GB', { type }).format(items);

export function addEffort(program: Command): void {
  program
    .command('effort <transcript>')
    .description('count the human turns, tool calls, tokens and time in the log of an agent such as Claude Code')
    .addOption(jsonOption())
    .action(async (path: string, options: JsonOption) => {
      const { FORMATS, readEffort } = await import('../../transcripts/read-transcript.ts');
      const { subagentLogs } = await import('../../transcripts/subagent-logs.ts');
      const [titles, folders] = [FORMATS.map(({ title }) => title), FORMATS.flatMap(({ folder }) => folder ?? [])];
      const whereToGet = `Logs are kept in ${list(folders, 'conjunction')}.`;
      const bytes = readBytes(path, { mostBytes: LARGEST_TEXT, whereToGet });
      const effort = readEffort(bytes, subagentLogs(path, bytes));
      if (!effort)
        throw new Error(`${path} is not a log of ${list(titles, 'disjunction')}, or is damaged. ${whereToGet}`);
      if (effort.damagedLines)
        tell(`warning: The counts may be too low. Damaged lines that were left out: ${count(effort.damagedLines)}.`);
      report(effort, options, effortText);
    });
}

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
