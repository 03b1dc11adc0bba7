import { isOutage, messageOf } from '../../core/errors.ts';
import { connect, type ModelConnection } from '../../llm/connect.ts';
import { BadReply, ServerError, TooLong, UnfitQuestion } from '../../llm/failure.ts';
import type { Usage } from '../../llm/provider.ts';
import { openModels } from '../gym/models.ts';
import type { ModelOptions } from '../gym/options.ts';
import type { JsonOption } from '../options.ts';
import { count, progress, report, table } from '../output.ts';
import { type SampleRequest, sampleRequests } from './sample-requests.ts';

export type CheckOptions = ModelOptions & JsonOption;

interface Tried extends Pick<SampleRequest, 'name' | 'role'> {
  result: 'works' | 'bad reply' | 'too long' | 'not accepted' | 'passing outage' | 'lasting outage' | 'not sent';
  tokens: Usage;
  seconds: number;
  problem?: string;
  advice?: string;
}

interface Check {
  model: string;
  requests: Tried[];
  tokens: Usage;
}

/** What to change, by the words of the problem. The first match wins. */
const ADVICE: [RegExp, string][] = [
  [/temperature/i, 'Give --temperature default. The judges of `grade` and of studies are sent no temperature.'],
  [/max_(completion_)?tokens/i, 'Lower --max-output-tokens, and --judge-output-tokens for `grade` and studies.'],
  [/at the output limit/, 'Raise --max-output-tokens. If the model only repeats itself, choose a larger one.'],
  [
    /context|too long|too large/i,
    "Raise the server's context. Until then, agents see less, and long work goes to a person.",
  ],
  [
    /image|picture/i,
    'Choose a model that sees pictures. Until then, pages are not shown to it, and work that holds a picture goes to a person.',
  ],
  [
    /not JSON|response_format|output_config|grammar/i,
    'Use a server and a model that support structured output by JSON schema.',
  ],
  [
    /did not fit the schema|was empty/,
    'A run asks twice more, and says what was wrong. If it happens often, choose a larger model.',
  ],
  [
    /refusal|flagged|moderation|content[_ ](filter|policy)/i,
    'Choose another model for the roles in which this one refuses.',
  ],
  [/no answer in/, 'Raise --call-timeout, and --judge-timeout for `grade` and studies.'],
  [/Connection error/, 'Check that the server is running, and its address.'],
];

export async function runCheck(id: string, options: CheckOptions): Promise<void> {
  const { models, budget } = await openModels([id], options);
  const connection = { ...(models.get(id) as ModelConnection), attempts: 1 };
  const samples = await sampleRequests();
  const show = progress('Sent', samples.length);
  const requests: Tried[] = [];
  for (const sample of samples) {
    // An outage before anything has got through would only be met again.
    const isDown = requests.length > 0 && requests[0].result.endsWith('outage');
    const { name, role } = sample;
    if (isDown) requests.push({ name, role, result: 'not sent', tokens: { input: 0, output: 0 }, seconds: 0 });
    else show(requests.push(await send(connection, sample)));
  }
  report({ model: id, requests, tokens: budget.spent }, options, checkText);
  if (requests.some(({ result }) => result !== 'works')) process.exitCode = 1;
}

async function send(connection: ModelConnection, { name, role, question }: SampleRequest): Promise<Tried> {
  let tokens = { input: 0, output: 0 };
  const start = performance.now();
  const outcome = await connect(connection, ({ usage }) => {
    tokens = usage;
  })
    .ask(question)
    .then(
      () => ({ result: 'works' as const }),
      (error: unknown) => {
        const problem = messageOf(error);
        // A server that takes no pictures may fail without saying so.
        const clue = error instanceof ServerError && question.images?.length ? 'picture' : problem;
        return { result: resultOf(error), problem, advice: ADVICE.find(([words]) => words.test(clue))?.[1] };
      },
    );
  return { name, role, ...outcome, tokens, seconds: Math.round((performance.now() - start) / 100) / 10 };
}

function resultOf(error: unknown): Tried['result'] {
  if (error instanceof BadReply) return 'bad reply';
  if (error instanceof UnfitQuestion) return error instanceof TooLong ? 'too long' : 'not accepted';
  if (!isOutage(error)) throw error;
  return error.lasting ? 'lasting outage' : 'passing outage';
}

function checkText({ requests, tokens }: Check): string {
  const sent = requests.filter(({ result }) => result !== 'not sent');
  const rows = table(sent, {
    role: ({ role }) => role,
    request: ({ name }) => name,
    result: ({ result }) => result,
    'tokens in': ({ tokens }) => count(tokens.input),
    out: ({ tokens }) => count(tokens.output),
    seconds: ({ seconds }) => seconds.toFixed(1),
  });
  const working = sent.filter(({ result }) => result === 'works').length;
  const unsent = sent.length < requests.length ? ' The rest were not sent, since the first met an outage.' : '';
  const total = `${working} of ${count(sent.length, 'request')} worked.${unsent} The check cost ${count(tokens.input)} tokens in and ${count(tokens.output)} out.`;
  const changes = [...new Set(sent.flatMap(({ problem }) => problem ?? []))].map((problem) => {
    const affected = sent.filter((request) => request.problem === problem);
    const lines = [problem, affected[0].advice ?? []].flat().join('\n').replace(/^/gm, '  ');
    return `${affected.map(({ name }) => name).join('; ')}:\n${lines}`;
  });
  return [rows, total, ...changes].join('\n\n');
}
