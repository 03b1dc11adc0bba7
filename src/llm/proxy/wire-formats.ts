import type { Usage } from '../provider.ts';

/* What the model proxy knows of each provider's API: what may be asked, and where a reply keeps its count of tokens. */

export type Fields = Record<string, unknown>;

export interface WireFormat {
  /** The paths that infer, or count tokens. A group named `model` takes the model from the path. */
  routes: RegExp;
  /** The fields of a request that are passed on. Any other is dropped, since it might start anything at the provider. */
  fields: ReadonlySet<string>;
  /** The fields that hold a tool's schema or arguments, in which the provider acts on nothing. */
  opaque: ReadonlySet<string>;
  /** Whether the agent runs this tool itself. */
  isLocalTool(tool: Fields): boolean;
  /** Whether this field, at any depth, makes the provider fetch an address, run a tool or open what the account stores. */
  reachesOut(name: string, value: unknown): boolean;
  keyHeader(key: string): Record<string, string>;
  /** Where a reply, or an event of a streamed one, keeps its counts. Later counts replace earlier ones. */
  countsIn(message: Fields): unknown;
  usageOf(counts: Record<string, number | undefined>): Usage;
}

export const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));
const inside = (value: unknown, name: string): unknown => (isFields(value) ? value[name] : undefined);
const sum = (...counts: (number | undefined)[]): number => counts.reduce<number>((all, count = 0) => all + count, 0);

const anthropic: WireFormat = {
  routes: /^\/v1\/messages(\/count_tokens)?$/,
  fields:
    words(`model messages system tools tool_choice max_tokens stream stop_sequences temperature top_k top_p thinking
    metadata output_config output_format context_management cache_control service_tier speed`),
  opaque: words('input input_schema input_examples schema'),
  isLocalTool: ({ type }) => /^(custom|(bash|text_editor|memory|computer)_\d+)$/.test(String(type ?? 'custom')),
  reachesOut: (name, value) =>
    ['mcp_servers', 'container', 'file_id'].includes(name) ||
    (name === 'type' && /^(server_tool_use|mcp_tool)/.test(String(value))) ||
    (name === 'source' && isFields(value) && !['base64', 'text', 'content'].includes(String(value.type))),
  keyHeader: (key) => ({ 'x-api-key': key }),
  countsIn: (message) => message.usage ?? inside(message.message, 'usage'),
  usageOf: (counts) => ({
    input: sum(counts.input_tokens, counts.cache_creation_input_tokens, counts.cache_read_input_tokens),
    output: sum(counts.output_tokens),
  }),
};

const OPENAI_REMOTE = words('file_url file_id web_search_options previous_response_id conversation prompt background');

const openai: WireFormat = {
  routes: /^\/v1\/(responses(\/compact)?|chat\/completions)$/,
  fields:
    words(`model input messages instructions tools tool_choice parallel_tool_calls stream stream_options store include
    reasoning reasoning_effort text verbosity response_format max_output_tokens max_completion_tokens max_tokens stop seed
    temperature top_p frequency_penalty presence_penalty truncation context_management service_tier metadata
    client_metadata prompt_cache_key prompt_cache_retention`),
  opaque: words('parameters schema output_schema metadata client_metadata'),
  isLocalTool: ({ type, execution }) =>
    ['function', 'custom', 'namespace', 'local_shell', 'apply_patch'].includes(String(type)) ||
    (type === 'tool_search' && execution === 'client'),
  reachesOut: (name, value) =>
    OPENAI_REMOTE.has(name) ||
    (name === 'type' && /^(item_reference|mcp_|web_search)/.test(String(value))) ||
    // An item that has only an id refers to a stored one.
    (name === 'input' &&
      Array.isArray(value) &&
      value.some((item) => !inside(item, 'type') && !inside(item, 'role'))) ||
    // Servers that copy this API also take audio_url and video_url.
    (name.endsWith('_url') && !String(inside(value, 'url') ?? value).startsWith('data:')),
  keyHeader: (key) => ({ authorization: `Bearer ${key}` }),
  countsIn: (message) => message.usage ?? inside(message.response, 'usage'),
  usageOf: (counts) => ({
    input: sum(counts.input_tokens ?? counts.prompt_tokens),
    output: sum(counts.output_tokens ?? counts.completion_tokens),
  }),
};

/** Google takes each name in snake case too. */
const google: WireFormat = {
  routes: /^\/v1(beta)?\/models\/(?<model>[\w.-]+):(generateContent|streamGenerateContent|countTokens)$/,
  fields: words(`contents tools systemInstruction system_instruction toolConfig tool_config generationConfig
    generation_config safetySettings safety_settings`),
  opaque: words('args response parameters parametersJsonSchema responseSchema responseJsonSchema'),
  isLocalTool: (tool) => Object.keys(tool).every((name) => /^function(D|_d)eclarations$/.test(name)),
  reachesOut: (name) => /^(file_?(data|uri)|cached_?content)$/i.test(name),
  keyHeader: (key) => ({ 'x-goog-api-key': key }),
  countsIn: (message) => message.usageMetadata,
  usageOf: (counts) => ({
    input: sum(counts.promptTokenCount, counts.toolUsePromptTokenCount),
    output: sum(counts.candidatesTokenCount, counts.thoughtsTokenCount),
  }),
};

export const WIRE_FORMATS = { anthropic, openai, google };

export type WireFormatName = keyof typeof WIRE_FORMATS;
