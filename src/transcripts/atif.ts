import { z } from 'zod';
import { isoTime } from '../core/time.ts';
import { tokensOf } from './effort.ts';
import {
  anything,
  argumentsOf,
  commonest,
  content,
  flag,
  joinText,
  type LogContent,
  lenient,
  modelName,
  optionalText,
  type ReadOptions,
  resultOf,
  shownText,
  spanOf,
  type TranscriptFormat,
  time,
  tokenCount,
} from './format.ts';
import type { ToolCall, Transcript, TranscriptStep } from './transcript.ts';

/* Harbor's Agent Trajectory Interchange Format, version 1. What it has no field for goes in `extra.collabskill`. */

const UNKNOWN_VERSION = 'unknown';
const DEEPEST_SUBAGENT = 20;

const ourExtra = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>> | undefined> =>
  lenient(z.object({ collabskill: z.object(shape) }).transform((extra) => extra.collabskill));

const listOf = <Item extends z.ZodType>(item: Item): z.ZodCatch<z.ZodArray<Item>> => z.array(item).catch([]);

const callSchema = z
  .object({
    tool_call_id: optionalText,
    function_name: optionalText,
    arguments: anything,
    extra: ourExtra({ has_failed: flag, count: lenient(z.int().min(1).max(1e6)) }),
  })
  .catch({ extra: undefined });

const stepSchema = z.object({
  source: z.enum(['system', 'user', 'agent']),
  message: content,
  timestamp: time,
  model_name: modelName,
  reasoning_content: optionalText,
  tool_calls: listOf(callSchema),
  observation: lenient(
    z.object({ results: listOf(z.object({ source_call_id: optionalText, content: anything }).catch({})) }),
  ),
  metrics: lenient(z.object({ prompt_tokens: tokenCount, cached_tokens: tokenCount, completion_tokens: tokenCount })),
  is_copied_context: flag,
  extra: ourExtra({ member: optionalText, is_own_work: flag }),
});

const trajectorySchema = z.object({
  schema_version: z.string().regex(/^ATIF-v1\.\d+$/),
  session_id: optionalText,
  trajectory_id: optionalText,
  agent: lenient(z.object({ name: optionalText, version: optionalText, model_name: modelName })),
  steps: z.array(z.unknown()),
  final_metrics: lenient(
    z.object({ total_prompt_tokens: tokenCount, total_cached_tokens: tokenCount, total_completion_tokens: tokenCount }),
  ),
  subagent_trajectories: listOf(z.unknown()),
  extra: ourExtra({ started_at: time, ended_at: time, is_subagent: flag, damaged_lines: tokenCount }),
});

type Trajectory = z.output<typeof trajectorySchema>;

/** Several trajectories may share a session's id. */
const idOf = ({ trajectory_id, session_id }: Trajectory): string | undefined => trajectory_id ?? session_id;

function readStep(
  step: z.output<typeof stepSchema>,
  usualModel: string | undefined,
  options: ReadOptions,
): TranscriptStep[] {
  const { source, message, timestamp: at, model_name: model = usualModel, metrics, extra } = step;
  const toolCalls = (source === 'agent' ? step.tool_calls : []).map(
    ({ tool_call_id: id, function_name: name = 'tool', arguments: input, extra: more }, position): ToolCall => ({
      id: id ?? `call ${position}`,
      name,
      arguments: argumentsOf(input, options),
      hasFailed: more?.has_failed,
      count: more?.count,
    }),
  );
  const byId = new Map<string | undefined, ToolCall>(toolCalls.map((call) => [call.id, call]));
  // A result that answers no call, such as a terminal's screen, becomes a step of its own.
  const observed: TranscriptStep[] = [];
  for (const { source_call_id: id, content: output } of step.observation?.results ?? []) {
    const [call, text] = [byId.get(id), resultOf(output, options)];
    if (call && text !== undefined) call.result = joinText(call.result, text);
    else if (text) observed.push({ source: 'system', text, at });
  }
  const ofAgent = source === 'agent' && {
    model,
    reasoning: step.reasoning_content,
    toolCalls,
    tokens: metrics && {
      input: metrics.prompt_tokens,
      cached: metrics.cached_tokens,
      output: metrics.completion_tokens,
    },
  };
  return [
    { source, text: shownText(message), at, member: extra?.member, isOwnWork: extra?.is_own_work, ...ofAgent },
    ...observed,
  ];
}

function readTrajectory(trajectory: Trajectory, options: ReadOptions, depth = 0): Transcript {
  const { agent, final_metrics: total, extra } = trajectory;
  const written = trajectory.steps.map((step) => stepSchema.safeParse(step).data);
  const steps = written.flatMap((step) =>
    !step || step.is_copied_context ? [] : readStep(step, agent?.model_name, options),
  );
  const children = trajectory.subagent_trajectories.map((child) =>
    depth < DEEPEST_SUBAGENT ? trajectorySchema.safeParse(child).data : undefined,
  );
  const subagents = children.flatMap((child) => (child ? readTrajectory(child, options, depth + 1) : []));
  const unreadable = [...written, ...children].filter((part) => !part).length;
  const inSubagents = subagents.reduce((sum, { damagedLines = 0 }) => sum + damagedLines, 0);
  return {
    format: 'atif',
    id: idOf(trajectory),
    agent: { name: agent?.name || 'atif', version: agent?.version === UNKNOWN_VERSION ? undefined : agent?.version },
    model: commonest(steps.map(({ model }) => model)) ?? agent?.model_name,
    ...spanOf(extra?.started_at === undefined ? steps.map(({ at }) => at) : [extra.started_at, extra.ended_at]),
    steps,
    tokens: total && {
      input: total.total_prompt_tokens,
      cached: total.total_cached_tokens,
      output: total.total_completion_tokens,
    },
    subagents,
    isSubagent: depth > 0 || extra?.is_subagent,
    damagedLines: unreadable + Math.max(inSubagents, extra?.damaged_lines ?? 0) || undefined,
  };
}

export const atif: TranscriptFormat = {
  name: 'atif',
  title: 'ATIF 1',
  header: trajectorySchema.transform((trajectory) => ({
    id: idOf(trajectory),
    isSubagent: trajectory.extra?.is_subagent ?? false,
  })),

  read(records, _header, options): LogContent {
    const [first, ...others] = [...records].flatMap((record) => trajectorySchema.safeParse(record).data ?? []);
    const transcript = readTrajectory(first, options);
    // A file is one trajectory. Any others must not vanish without a warning.
    return { ...transcript, damagedLines: (transcript.damagedLines ?? 0) + others.length || undefined };
  },
};

const timestamp = (at: number | undefined): string | undefined => (at === undefined ? undefined : isoTime(at));

const extraOf = (fields: object): object | undefined =>
  Object.values(fields).some((value) => value !== undefined) ? { collabskill: fields } : undefined;

function writeStep(step: TranscriptStep, position: number): object {
  const { source, text, at, member, isOwnWork, model, reasoning, toolCalls = [], tokens } = step;
  const calls = toolCalls.map(({ id, name, arguments: input, hasFailed, count }) => ({
    tool_call_id: id,
    function_name: name,
    arguments: input,
    extra: extraOf({ has_failed: hasFailed, count }),
  }));
  const results = toolCalls.flatMap(({ id, result }) =>
    result === undefined ? [] : { source_call_id: id, content: result },
  );
  return {
    step_id: position + 1,
    timestamp: timestamp(at),
    source,
    model_name: model,
    message: text,
    reasoning_content: reasoning,
    tool_calls: calls.length > 0 ? calls : undefined,
    observation: results.length > 0 ? { results } : undefined,
    metrics: tokens && { prompt_tokens: tokens.input, cached_tokens: tokens.cached, completion_tokens: tokens.output },
    extra: extraOf({ member, is_own_work: isOwnWork }),
  };
}

/** ATIF demands a step. */
const NO_STEPS: TranscriptStep = { source: 'system', text: 'The log holds no messages.' };

/**
 * A transcript as an ATIF 1.8 trajectory, for `JSON.stringify`.
 *
 * @example
 * writeFileSync('trajectory.json', JSON.stringify(toAtif(transcript)));
 */
export function toAtif(transcript: Transcript): Record<string, unknown> {
  const { id, agent, model, startedAt, endedAt, subagents, isSubagent, damagedLines } = transcript;
  const steps = transcript.steps.length > 0 ? transcript.steps : [NO_STEPS];
  const { input, cached, output } = tokensOf(transcript);
  const children = subagents.map((child, at) => ({ ...toAtif(child), trajectory_id: `${id ?? 'session'}/${at + 1}` }));
  return {
    schema_version: 'ATIF-v1.8',
    session_id: id,
    agent: { name: agent.name, version: agent.version ?? UNKNOWN_VERSION, model_name: model },
    steps: steps.map(writeStep),
    final_metrics: {
      ...(input + output > 0 && {
        total_prompt_tokens: input,
        total_cached_tokens: cached,
        total_completion_tokens: output,
      }),
      total_steps: steps.length,
    },
    subagent_trajectories: children.length > 0 ? children : undefined,
    extra: extraOf({
      started_at: timestamp(startedAt),
      ended_at: timestamp(endedAt),
      is_subagent: isSubagent,
      damaged_lines: damagedLines,
    }),
  };
}
