import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import type { WireFormatName } from '../src/llm/proxy/wire-formats.ts';

/* A scripted stand-in for the models behind Claude Code, Codex and Gemini CLI, for tests and benchmarks. */

export type Step =
  | { say: string }
  /** A command for the agent's own shell tool. */
  | { run: string }
  /** One of the tools of `collabskill mcp`. */
  | { mcp: string; args?: object }
  /** A tool by the agent's own name for it. */
  | { tool: string; args: object }
  | { status: number; message: string };

export interface AgentRequest {
  wire: WireFormatName;
  path: string;
  headers: Headers;
  text: string;
}

export interface AgentModel {
  handle(request: Request): Promise<Response>;
  /** Without the calls that an agent makes on the side, as for a title. */
  asked: AgentRequest[];
  /** Of all replies. */
  billed: { input: number; output: number };
}

/** Every reply costs this. 300 of the input are cached, and 20 of the output are reasoning. */
export const CALL_COST = { input: 1000, output: 50 };

type Move = { say: string } | { tool: string; args: object } | { script: string };

/** @example const steps = [{ run: 'date > now.txt' }, { say: 'Done.' }]; agentModel(() => steps.shift()); */
export function agentModel(next: (request: AgentRequest) => Step | undefined | Promise<Step | undefined>): AgentModel {
  const [asked, billed] = [[] as AgentRequest[], { input: 0, output: 0 }];
  return {
    asked,
    billed,
    async handle(request) {
      const { pathname: path } = new URL(request.url);
      const wire = /^\/v1\/messages$/.test(path) ? 'anthropic' : /^\/v1\/responses$/.test(path) ? 'openai' : 'google';
      if (wire === 'google' && !/generateContent$/i.test(path)) return new Response(null, { status: 404 });
      const question: AgentRequest = { wire, path, headers: request.headers, text: await request.text() };
      const isWork = /"tools":\[\{/.test(question.text) && !question.text.includes('generate a very short title');
      if (isWork) asked.push(question);
      const step = isWork ? ((await next(question)) ?? { say: 'The script has ended.' }) : { say: '{}' };
      if ('status' in step)
        return Response.json(
          { error: { code: step.status, message: step.message } },
          { status: step.status, headers: { 'retry-after-ms': '1' } },
        );

      billed.input += CALL_COST.input;
      billed.output += CALL_COST.output;
      const events = EVENTS[wire](moveOf(wire, step), `call_${billed.output}`);
      if (path.endsWith(':generateContent')) return Response.json(events[0]);
      const lines = events.map(
        (event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
      return new Response(lines.join(''), { headers: { 'content-type': 'text/event-stream' } });
    },
  };
}

/** Codex calls its tools from JavaScript. */
function moveOf(wire: WireFormatName, step: Exclude<Step, { status: number }>): Move {
  const script = (name: string, args: object): Move => ({
    script: `text(await tools.${name}(${JSON.stringify(args)}))`,
  });
  if ('run' in step) {
    if (wire === 'openai') return script('exec_command', { cmd: step.run, login: false });
    return { tool: wire === 'anthropic' ? 'Bash' : 'run_shell_command', args: { command: step.run } };
  }
  if (!('mcp' in step)) return step;
  const { mcp: name, args = {} } = step;
  if (wire === 'openai') return script(`mcp__collabskill__${name}`, args);
  return { tool: wire === 'anthropic' ? `mcp__collabskill__${name}` : `mcp_collabskill_${name}`, args };
}

const EVENTS: Record<WireFormatName, (move: Move, id: string) => object[]> = {
  anthropic(move, id) {
    const usage = {
      input_tokens: 600,
      cache_read_input_tokens: 300,
      cache_creation_input_tokens: 100,
      output_tokens: 1,
    };
    const [block, delta] =
      'tool' in move
        ? [
            { type: 'tool_use', id: `toolu_${id}`, name: move.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(move.args) },
          ]
        : [
            { type: 'text', text: '' },
            { type: 'text_delta', text: 'say' in move && move.say },
          ];
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'claude-scripted',
      content: [],
      usage,
    };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: 'tool' in move ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 50 },
      },
      { type: 'message_stop' },
    ];
  },

  openai(move, id) {
    const usage = {
      input_tokens: 1000,
      input_tokens_details: { cached_tokens: 300 },
      output_tokens: 50,
      output_tokens_details: { reasoning_tokens: 20 },
      total_tokens: 1050,
    };
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [] };
    const done = (item: object): object => ({ type: 'response.output_item.done', item });
    const output =
      'say' in move
        ? [
            { type: 'response.output_item.added', item: message },
            { type: 'response.output_text.delta', delta: move.say },
            done({ ...message, content: [{ type: 'output_text', text: move.say }] }),
          ]
        : 'script' in move
          ? [done({ type: 'custom_tool_call', call_id: id, name: 'exec', input: move.script })]
          : [done({ type: 'function_call', call_id: id, name: move.tool, arguments: JSON.stringify(move.args) })];
    return [
      { type: 'response.created', response: { id } },
      ...output,
      { type: 'response.completed', response: { id, usage } },
    ];
  },

  google(move) {
    const part =
      'tool' in move ? { functionCall: { name: move.tool, args: move.args } } : { text: 'say' in move && move.say };
    const usageMetadata = {
      promptTokenCount: 1000,
      cachedContentTokenCount: 300,
      candidatesTokenCount: 30,
      thoughtsTokenCount: 20,
      totalTokenCount: 1050,
    };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }];
  },
};

/** Serves it on loopback. `env` points all three providers here, with `key` as their key. */
export async function serveAgentModel(
  { handle }: Pick<AgentModel, 'handle'>,
  key: string,
): Promise<{ url: string; env: Record<string, string>; close(): void }> {
  const server = createAdaptorServer({ fetch: handle, overrideGlobalObjects: false }) as Server;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: key,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: key,
  };
  return { url, env, close: () => server.close().closeAllConnections() };
}
