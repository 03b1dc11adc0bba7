import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { evaluateRun } from '../../src/evaluation/evaluate-run.ts';
import { findRuns } from '../../src/evaluation/folders/run.ts';
import { summarise } from '../../src/evaluation/metrics/summary.ts';
import { scratchPath } from './scratch.ts';

export const says = (role, text) => ({ role, action: `SEND_TEAMMATE_MESSAGE(message=${text})`, isChat: true });
export const writes = (role, text) => ({ role, action: `EDITOR_UPDATE(text=${text})`, text: String(text) });
export const searches = (role, output) => ({ role, action: 'SEARCH(word=x)', output });

/** A round for each entry, in which the agent drafts that utility or, for null, only talks. */
export const roundsOf = (...drafts) =>
  drafts.flatMap((draft, at) => [
    ...(at > 0 ? [says('user', `Reply ${at}`)] : []),
    draft === null ? says('agent', 'Hm') : writes('agent', draft),
  ]);

/** Co-Gym's lines for the steps, written without the product's own code. */
export function cogymLog(steps, members = ['agent', 'user'], query = 'Please.') {
  let text = '';
  const own = Object.fromEntries(members.map((name) => [name, { window: '' }]));
  const start = { role: 'environment', action: `START(task_description=Write a number., query=${query})` };
  return [start, ...steps].map((step, at) => {
    text = step.text ?? text;
    if (step.output) own[step.role] = { window: step.output };
    return {
      role: step.role,
      timestamp: `2026-03-01 10:${String(at).padStart(2, '0')}:00`,
      action: step.action,
      action_status: step.error ? `failed (action_error: ${step.error})` : 'succeeded',
      action_type: step.isChat ? 'collaborative' : 'environment',
      current_chat_history: [],
      current_observation: { public: { number_editor: text }, private: { ...own } },
    };
  });
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

/** A run in Co-Gym's layout, on a task whose draft is its own score. A session is its steps, or `{ steps, …files }`. */
export function cogymRun(sessions, { name = 'run', members, files = {} } = {}) {
  const folder = scratchPath(name);
  for (const [index, session] of sessions.entries()) {
    if (!session) continue;
    const { steps, ...own } = Array.isArray(session) ? { steps: session } : session;
    const outcome = steps.findLast(({ text }) => text !== undefined)?.text ?? '';
    writeFiles(join(folder, 'results', `env_numbers_${index}`), {
      'event_log.jsonl': jsonLines(cogymLog(steps, members, `Case ${index}`)),
      'task_performance.json': { outcome, task_completion: outcome ? 1 : 0, performance_rating: Number(outcome) || 0 },
      ...own,
    });
  }
  return writeFiles(join(folder, 'results'), files) && folder;
}

export const numberScorer = async ({ number_editor }) => ({ status: 'scored', performance: Number(number_editor) });

/** Evaluates in this process. */
export async function summariesOf(folders, { tau = 1, ...options } = {}) {
  const evaluations = [];
  for (const run of findRuns(folders))
    evaluations.push(await evaluateRun(run, { findScorer: async () => numberScorer, sessionsAtOnce: 1, ...options }));
  return summarise(evaluations, { tau });
}

export const summaryOf = async (folder, options) => (await summariesOf([folder], options))[0];
