import { loadTravelData } from '../../../tasks/travel-planning/data/load.ts';
import { type PlanScore, scorePlanFile } from '../../../tasks/travel-planning/score-file.ts';
import { connect } from '../../llm/connect.ts';
import { samplesOf } from '../../platform/environments.ts';
import type { JsonOption } from '../options.ts';
import { count, report, table, tell } from '../output.ts';
import { openModels } from './models.ts';
import type { DataOptions, ModelOptions } from './options.ts';
import { mean } from './run-summary.ts';

const SKIPPED_LISTED = 20;

export type ScoreOptions = DataOptions & ModelOptions & JsonOption;

export async function runScore(path: string, options: ScoreOptions): Promise<void> {
  const [connection] = (await openModels([options.judgeModel], options)).models.values();
  const data = loadTravelData({ ...options, samples: samplesOf('travel-planning') });
  const scorer = { ...data, rules: options.rules, judge: connection && connect(connection) };
  const { scores, unmatched, faults } = await scorePlanFile(path, scorer);

  if (unmatched.length > 0) {
    const listed = `${unmatched.slice(0, SKIPPED_LISTED).join(', ')}${unmatched.length > SKIPPED_LISTED ? ', …' : ''}`;
    tell(`Skipped ${count(unmatched.length, 'line')} whose query is that of no case: idx ${listed}`);
  }
  for (const fault of faults.slice(0, SKIPPED_LISTED)) tell(`Skipped ${fault}`);
  if (faults.length > SKIPPED_LISTED) tell(`… and ${count(faults.length - SKIPPED_LISTED)} more.`);
  const unread = scores.filter(({ readBy }) => readBy === 'nothing').length;
  if (unread > 0)
    tell(`${count(unread, 'text')} had no "Day N:" layout and scored 0. With --judge-model, a model reads free prose.`);
  report(scores, options, scoresText);
  if (scores.some(({ performance }) => performance === null)) process.exitCode = 1;
}

function scoresText(scores: PlanScore[]): string {
  const failures = ({ checks }: PlanScore): [string, string | null][] =>
    Object.entries(checks).flatMap(([name, { passed, reason }]) => (passed === false ? [[name, reason]] : []));
  const rows = table(scores, {
    idx: ({ idx }) => idx,
    performance: ({ performance }) => performance?.toFixed(4),
    failed: (score) => failures(score).length,
    'read by': ({ readBy }) => readBy,
    'first failure': (score) =>
      score.delivered ? (score.notes?.[0] ?? failures(score)[0]?.join(': ')) : 'not delivered',
  });
  const delivered = scores.filter((score) => score.delivered);
  const average = mean(delivered.flatMap(({ performance }) => performance ?? []));
  const total = `${count(delivered.length)} of ${count(scores.length, 'plan')} delivered`;
  return `${rows}\n\n${total}${average === null ? '' : `, with mean performance ${average.toFixed(4)}`}.`;
}
