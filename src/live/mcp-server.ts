import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { abortable } from '../core/abortable.ts';
import { VERSION } from '../core/version.ts';
import { hasFolder } from '../gym/folder/reviewer.ts';
import { type Action, EDIT, type EnvironmentAction } from '../gym/runtime/action.ts';
import type { Notification, Seat } from '../gym/runtime/member.ts';
import { Unread } from './mcp-unread.ts';

/** No call takes longer, since Codex stops waiting for one after 30 seconds. */
const CALL_SECONDS = 25;

const PARAMETERS = { text: z.string(), verbatim: z.string(), number: z.number(), list: z.array(z.string()) };

/** Gemini CLI takes five identical calls for a loop, and quits. */
const TURN = z.number().optional().describe('The number that the last reply gave, if it gave one.');

const OWN_TOOLS = ['read_workspace', 'read_more', 'propose_edit', 'send_message', 'wait_for_notification'];

const INSTRUCTIONS = `These tools seat you in a shared workspace beside a user, who may write, search or edit at any time.
Call read_workspace first. The user has wishes that the request leaves out, and hears you only through send_message.
When you need their answer or have nothing to do, call wait_for_notification. Carry on until a tool says that the session is over.`;

const VERDICTS = { accept: 'accepted', reject: 'rejected' };

const headlines = ({ events }: Notification): string[] =>
  events.flatMap((event) => {
    if (event.type !== 'act' || event.error) return [];
    const { action, member } = event;
    if (action.type === 'wake') return `${member} has asked you to carry on.`;
    return 'id' in action && action.type !== 'request'
      ? `${member} ${VERDICTS[action.type]} the change ${action.id}.`
      : [];
  });

/** Offers a seat as tools. `describeEnding` says how the session ended, once it has. */
export function mcpServerFor(seat: Seat, describeEnding: () => Promise<string>): McpServer {
  const server = new McpServer({ name: 'collabskill', version: VERSION }, { instructions: INSTRUCTIONS });
  const unread = new Unread(seat);
  const notifications = seat.notifications[Symbol.asyncIterator]();
  /** Outlives a wait that times out, so that no notification is dropped. */
  let next: Promise<IteratorResult<Notification>> | undefined;
  let turn = 0;
  const callAgain = (tool: string): string => `Call ${tool} with turn=${++turn}.`;

  /** Does a call's work, which resolves to whether it failed, and replies in time with a page of what is unread. */
  async function answer(
    cancelled: AbortSignal,
    work: (signal: AbortSignal) => Promise<boolean>,
    { ifLate = 'Nothing yet.', seconds = CALL_SECONDS } = {},
  ): Promise<CallToolResult> {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), Math.min(seconds, CALL_SECONDS) * 1000);
    const signal = AbortSignal.any([cancelled, timeout.signal]);
    let [isError, status] = [false, ''];
    try {
      unread.catchUp();
      isError = await abortable(work(signal), signal);
      if (seat.signal.aborted) status = `The session is over. ${await abortable(describeEnding(), signal)}`;
    } catch (error) {
      if (!signal.aborted) throw error;
      // A client that hears of the end exits, which would stop the scoring.
      status = `${seat.signal.aborted ? 'The work is being scored.' : ifLate} ${callAgain('wait_for_notification')}`;
    } finally {
      clearTimeout(timer);
    }
    // The reply to a cancelled call is never sent, so what it would have told stays unread.
    cancelled.throwIfAborted();
    const page = unread.takePage();
    const more = unread.isEmpty() ? '' : `There is more. ${callAgain('read_more')}`;
    return { content: [{ type: 'text', text: [page, more, status].filter(Boolean).join('\n') || 'Done.' }], isError };
  }

  function act(cancelled: AbortSignal, action: Action): Promise<CallToolResult> {
    const submit = async (signal: AbortSignal): Promise<boolean> => {
      const receipt = await seat.submit(action);
      if (!receipt.ok) unread.add(receipt.error);
      unread.catchUp();
      if (receipt.ok && action.type === 'task' && action.name === EDIT) unread.skipOwnEdit(String(action.args.text));
      if (receipt.ok && signal.aborted) unread.add('Your earlier action has finished.');
      return !receipt.ok;
    };
    return answer(cancelled, submit, { ifLate: 'That is still running, so do not repeat it.' });
  }

  async function wait(signal: AbortSignal): Promise<boolean> {
    while (unread.isEmpty()) {
      next ??= notifications.next();
      const waited = next;
      const { done, value } = await abortable(waited, signal);
      // Of two calls that wait at once, one reports the notification.
      if (next === waited && !done) {
        next = undefined;
        for (const line of headlines(value)) unread.add(line);
      }
      unread.catchUp();
      if (done) break;
    }
    return false;
  }

  const environmentAction = (name: string, args: EnvironmentAction['args']): EnvironmentAction => ({
    type: 'task',
    name,
    args,
    basedOn: name === EDIT ? unread.editorRevision : undefined,
  });

  const annotations = { readOnlyHint: true };
  server.registerTool(
    'read_workspace',
    { description: 'Read the task, the chat and the whole workspace. Call it first.', annotations },
    ({ signal }) => {
      unread.startOver();
      return answer(signal, async () => false);
    },
  );
  server.registerTool(
    'read_more',
    { description: 'Read on, after a reply that says there is more.', inputSchema: { turn: TURN }, annotations },
    (_, { signal }) => answer(signal, async () => false),
  );
  for (const { name, description, scope, parameters, unlisted } of seat.briefing.actions) {
    if (unlisted) continue;
    const inputSchema = Object.fromEntries(Object.entries(parameters).map(([key, type]) => [key, PARAMETERS[type]]));
    const about = `${description} ${scope === 'shared' ? 'The user sees the result.' : 'Only you see the result.'}`;
    const tool = name.toLowerCase();
    server.registerTool(
      OWN_TOOLS.includes(tool) ? `task_${tool}` : tool,
      { description: about, inputSchema },
      (args, { signal }) => act(signal, environmentAction(name, args)),
    );
  }
  if (!hasFolder(seat))
    server.registerTool(
      'propose_edit',
      {
        description: 'Offer a new text for the editor, for the user to accept or reject.',
        inputSchema: { text: z.string() },
      },
      (args, { signal }) =>
        act(signal, {
          type: 'request',
          id: `proposal-${seat.view().stepsLeft}`,
          action: environmentAction(EDIT, args),
        }),
    );
  server.registerTool(
    'send_message',
    { description: 'Write to the user in the chat.', inputSchema: { text: z.string() } },
    ({ text }, { signal }) => act(signal, { type: 'message', text }),
  );
  server.registerTool(
    'wait_for_notification',
    {
      description: 'Wait until the user writes or changes something, and read what is new.',
      inputSchema: {
        seconds: z.number().min(0).optional().describe(`How long at most, up to ${CALL_SECONDS}.`),
        turn: TURN,
      },
      annotations,
    },
    ({ seconds }, { signal }) => answer(signal, wait, { seconds }),
  );
  server.registerTool(
    'finish',
    {
      description: `End the session and deliver what the ${hasFolder(seat) ? 'folder' : 'editor'} holds. A real person finishes for themselves.`,
    },
    ({ signal }) => act(signal, { type: 'finish' }),
  );
  return server;
}
