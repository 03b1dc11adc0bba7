import { Readable, Writable } from 'node:stream';
import {
  type ClientConnection,
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type SessionUpdate,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { VERSION } from '../../core/version.ts';

/** The extension by which Claude Code's and Codex's adapters take a message in the middle of a turn. */
const STEER = '_session/steering';

const name = z.string().max(200).optional().catch(undefined);

/* The SDK checks an agent's requests, but not its answers. */
const greetingSchema = z.object({
  protocolVersion: z.literal(PROTOCOL_VERSION, `It does not speak version ${PROTOCOL_VERSION} of the protocol.`),
  agentInfo: z.object({ name, version: name }).optional().catch(undefined),
  _meta: z
    .object({ steering: z.object({ supported: z.boolean() }) })
    .optional()
    .catch(undefined),
});

const sessionSchema = z.object({
  sessionId: z.string(),
  configOptions: z.array(z.object({ category: name, currentValue: name })).catch([]),
  models: z.object({ currentModelId: name }).optional().catch(undefined),
});

const turnSchema = z.object({
  stopReason: z.string(),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }).optional().catch(undefined),
});

/** What an agent says of itself. */
export type SelfReport = { name?: string; version?: string; model?: string; usage?: { input: number; output: number } };

export interface AgentListener {
  onUpdate(update: SessionUpdate): void;
  /** Undefined if the turn was stopped before anyone answered. */
  mayUse(tool: ToolCallUpdate): Promise<boolean | undefined>;
}

/**
 * One conversation over the Agent Client Protocol. The agent is offered no files or terminal of ours: it has its own.
 *
 * @example
 * const agent = new AcpConnection(program, listener);
 * await agent.open('/work');
 * await agent.prompt('Add up the invoices.');
 */
export class AcpConnection {
  readonly reported: SelfReport = {};
  readonly #connection: ClientConnection;
  #sessionId = '';
  #takesSteering = false;

  constructor({ stdin, stdout }: { stdin: Writable; stdout: Readable }, listener: AgentListener) {
    this.#connection = client({ name: 'collabskill' })
      .onNotification(methods.client.session.update, ({ params }) => listener.onUpdate(params.update))
      .onRequest(methods.client.session.requestPermission, async ({ params: { toolCall, options } }) => {
        const isAllowed = await listener.mayUse(toolCall);
        const answer = isAllowed === undefined ? 'none' : isAllowed ? 'allow' : 'reject';
        const option =
          options.find(({ kind }) => kind === `${answer}_once`) ?? options.find(({ kind }) => kind.startsWith(answer));
        return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
      })
      .connect(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
  }

  get isClosed(): boolean {
    return this.#connection.signal.aborted;
  }

  /** `mode` is one of the agent's own, such as whether it asks before using a tool. */
  async open(cwd: string, mode?: string): Promise<void> {
    const { agent } = this.#connection;
    const clientInfo = { name: 'collabskill', version: VERSION };
    const greeting = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {}, clientInfo };
    const { agentInfo, _meta } = read(greetingSchema, await agent.request(methods.agent.initialize, greeting));
    const session = read(sessionSchema, await agent.request(methods.agent.session.new, { cwd, mcpServers: [] }));
    const { sessionId, configOptions, models } = session;
    if (mode) await agent.request(methods.agent.session.setMode, { sessionId, modeId: mode });

    const model = configOptions.find(({ category }) => category === 'model')?.currentValue ?? models?.currentModelId;
    Object.assign(this.reported, agentInfo, { model });
    this.#sessionId = sessionId;
    this.#takesSteering = _meta?.steering.supported === true;
  }

  /** Resolves when the turn ends. */
  async prompt(text: string): Promise<string> {
    const answer = await this.#connection.agent.request(methods.agent.session.prompt, this.#message(text));
    const { stopReason, usage } = read(turnSchema, answer);
    const { input = 0, output = 0 } = this.reported.usage ?? {};
    if (usage) this.reported.usage = { input: input + usage.inputTokens, output: output + usage.outputTokens };
    return stopReason;
  }

  get takesSteering(): boolean {
    return this.#takesSteering;
  }

  /** Adds a message to the turn under way. False if the agent did not take it, as when the turn has just ended. */
  async steer(text: string): Promise<boolean> {
    const params = { ...this.#message(text), _meta: { steering: { idleBehavior: 'promptRequired' } } };
    const answer = await this.#connection.agent.request<{ outcome?: string }>(STEER, params).catch(() => undefined);
    return answer?.outcome === 'injected';
  }

  /** The turn's `prompt` then resolves, or rejects if the agent has gone. */
  cancel(): void {
    this.#connection.agent.notify(methods.agent.session.cancel, { sessionId: this.#sessionId }).catch(() => {});
  }

  /** Requests under way fail with the `reason`. */
  close(reason?: Error): void {
    this.#connection.close(reason);
  }

  #message(text: string): { sessionId: string; prompt: { type: 'text'; text: string }[] } {
    return { sessionId: this.#sessionId, prompt: [{ type: 'text', text }] };
  }
}

function read<Value>(schema: z.ZodType<Value>, answer: unknown): Value {
  const { data, error } = schema.safeParse(answer);
  if (error) throw new Error(`Its answer breaks the protocol. ${z.prettifyError(error).replace(/\s+/g, ' ')}`);
  return data;
}
