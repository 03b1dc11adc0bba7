import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { abortable } from '../core/abortable.ts';
import { VERSION } from '../core/version.ts';
import { teamText, workspaceText } from '../gym/members/prompt-text.ts';
import { type Action, EDIT, type EnvironmentAction } from '../gym/runtime/action.ts';
import type { Notification, Seat, View } from '../gym/runtime/member.ts';

/** Under the minute after which some clients give up on a tool. */
const WAIT_SECONDS = 50;

const PARAMETERS = { text: z.string(), number: z.number(), list: z.array(z.string()) };

const INSTRUCTIONS = `These tools seat you in a shared workspace beside a user, who may write, search or edit at any time.
Call read_workspace first. The user has wishes that the request leaves out, and hears you only through send_message.
When you need their answer or have nothing to do, call wait_for_notification. Carry on until a tool says that the session is over.`;

/** Describes the workspace as text, leaving out what the client has already been sent. */
class Reader {
  #told?: View;

  constructor(readonly seat: Seat) {}

  get revision(): number {
    return this.#told?.revision ?? 0;
  }

  everything(): string {
    const { briefing } = this.seat;
    this.#told = undefined;
    return `Team: ${teamText(briefing)}\n\n${briefing.description}\n\n${this.news()}`;
  }

  /** `written` is a text of the editor that needs no repeating. */
  news(written?: string): string {
    const [before, now] = [this.#told, this.seat.view()];
    const known = { ...before?.observation, ...(written !== undefined && { [this.seat.briefing.editor]: written }) };
    const changed = Object.entries(now.observation).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(known[name]),
    );
    const lines = now.chat.slice(before?.chat.length).filter(({ from }) => !before || from !== this.seat.briefing.name);
    const waiting = now.pending.filter(({ id }) => !before?.pending.some((request) => request.id === id));
    this.#told = now;
    return [
      workspaceText({ observation: Object.fromEntries(changed) }),
      ...lines.map(({ from, text }) => `${from} says: ${text}`),
      ...waiting.map(({ id }) => `The change ${id} awaits the user's answer.`),
      now.asleep && !before?.asleep ? 'The user has paused you. Wait for a notification.' : '',
    ]
      .filter(Boolean)
      .join('\n');
  }
}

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
  const reader = new Reader(seat);
  const notifications = seat.notifications[Symbol.asyncIterator]();
  /** Outlives a wait that times out, so that no notification is dropped. */
  let next: Promise<IteratorResult<Notification>> | undefined;

  async function reply(text: string, isError = false): Promise<CallToolResult> {
    const ending = seat.signal.aborted ? `The session is over. ${await describeEnding()}` : '';
    return { content: [{ type: 'text', text: `${text}\n${ending}`.trim() || 'Done.' }], isError };
  }

  async function act(action: Action, written?: string): Promise<CallToolResult> {
    const receipt = await seat.submit(action);
    const isWritten = receipt.ok && seat.view().shared[seat.briefing.editor] === written;
    const news = reader.news(isWritten ? written : undefined);
    return receipt.ok ? reply(news) : reply(`${receipt.error}\n${news}`, true);
  }

  async function wait(signal: AbortSignal): Promise<string> {
    for (let news = reader.news(); ; ) {
      if (news) return news;
      next ??= notifications.next();
      const { done, value } = await abortable(next, signal);
      next = undefined;
      if (done) return '';
      news = [...headlines(value), reader.news()].join('\n').trim();
    }
  }

  const environmentAction = (name: string, args: EnvironmentAction['args']): EnvironmentAction => ({
    type: 'task',
    name,
    args,
    basedOn: name === EDIT ? reader.revision : undefined,
  });

  server.registerTool(
    'read_workspace',
    {
      description: 'Read the task, the chat and the whole workspace. Call it first.',
      annotations: { readOnlyHint: true },
    },
    () => reply(reader.everything()),
  );
  for (const { name, description, scope, parameters } of seat.briefing.actions) {
    const inputSchema = Object.fromEntries(Object.entries(parameters).map(([key, type]) => [key, PARAMETERS[type]]));
    const about = `${description} ${scope === 'shared' ? 'The user sees the result.' : 'Only you see the result.'}`;
    server.registerTool(name.toLowerCase(), { description: about, inputSchema }, (args) =>
      act(environmentAction(name, args), name === EDIT ? String(args.text) : undefined),
    );
  }
  server.registerTool(
    'propose_edit',
    {
      description: 'Offer a new text for the editor, for the user to accept or reject.',
      inputSchema: { text: z.string() },
    },
    (args) => act({ type: 'request', id: `proposal-${seat.view().stepsLeft}`, action: environmentAction(EDIT, args) }),
  );
  server.registerTool(
    'send_message',
    { description: 'Write to the user in the chat.', inputSchema: { text: z.string() } },
    ({ text }) => act({ type: 'message', text }),
  );
  server.registerTool(
    'wait_for_notification',
    {
      description: 'Wait until the user writes or changes something, and read what is new.',
      inputSchema: { seconds: z.number().min(0).max(3600).default(WAIT_SECONDS).describe('How long at most.') },
      annotations: { readOnlyHint: true },
    },
    async ({ seconds }, { signal }) => {
      const timeout = new AbortController();
      const giveUp = (): void => timeout.abort();
      const timer = setTimeout(giveUp, seconds * 1000);
      signal.addEventListener('abort', giveUp);
      const news = await wait(timeout.signal)
        .catch((error) => (timeout.signal.aborted ? 'Nothing yet. Wait again.' : Promise.reject(error)))
        .finally(() => clearTimeout(timer));
      return reply(news);
    },
  );
  server.registerTool(
    'finish',
    { description: 'End the session and deliver what the editor holds. A real person finishes for themselves.' },
    () => act({ type: 'finish' }),
  );
  return server;
}
