import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { CLI } from './cli.ts';

/** Calls a tool, and gives the text of its reply. */
export const toolCaller =
  (client) =>
  async (name, input = {}) =>
    (await client.callTool({ name, arguments: input })).content[0].text;

/** The official client, on `collabskill mcp ARGS` or another command. */
export async function connectMcp(args, { cwd, env, command = 'mcp' } = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, command, ...args], cwd, env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return { client, call: toolCaller(client) };
}
