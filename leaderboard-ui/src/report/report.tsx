import type { JSX } from 'preact';
import { countsInWords, MEASURES, progressInWords } from '../../../src/evaluation/output/measures.ts';
import type { ReportRun } from '../../../src/evaluation/output/report.ts';
import { Section } from '../components/figures.tsx';
import { count } from '../format.ts';
import { ComparisonTable, MeasureTable } from './figures.tsx';
import { Plots } from './plots.tsx';
import { SessionList } from './sessions.tsx';

export function Report({ runs }: { runs: ReportRun[] }): JSX.Element {
  const summaries = runs.map(({ summary }) => summary);
  const distinct = (texts: (string | null)[]): string => [...new Set(texts.filter(Boolean))].join(', or ');
  const judge = distinct(summaries.map((summary) => summary.judge));
  const about: Record<string, string> = {
    Outcome: 'Task performance is over the delivered sessions. The collaboration score counts the others as 0.',
    'Effort scaling': `A new round begins each time that the user addresses the team. Utility is the score of the work after a round, and 0 before the first draft. The usability drop is what a user loses by giving up early: the utility when they give up, minus the final one, so 0 is best. They give up before the τ-th round in a row without progress, so τ is their patience. Here ${distinct(summaries.map(progressInWords))}. In the plots, a shaded band is a 95% interval, and a dashed level is an agent that worked alone.`,
    Process: judge
      ? `Initiative and controlled autonomy are labelled by ${judge}.`
      : 'Initiative and controlled autonomy need --judge-model.',
    Satisfaction: 'As people rated their own sessions.',
    'Failures (model-labelled)': judge
      ? `The share of sessions in which ${judge} found each kind. Open a session to see the events that it cites.`
      : 'These need --judge-model.',
  };
  const problems = summaries.flatMap(({ run, notes, problems: own }) => [
    ...notes.map((note) => `${run}: ${note}`),
    ...own.map(({ session, problem }) => `${run}/${session}: ${problem}`),
  ]);

  return (
    <main>
      <p class="eyebrow">CollabSkill</p>
      <h1>Evaluation of {count(runs.length, 'run')}</h1>
      <p class="lede">
        Under each figure are its 95% interval and the number of sessions behind it. Repeats of one case count together,
        so it takes more cases to narrow an interval.
      </p>
      <ul class="runs">
        {summaries.map((summary) => (
          <li key={summary.run}>
            <b>{summary.run}</b>: {summary.tasks.join(', ')}, {summary.rules} rules
            {summary.autonomous && ', autonomous'}; {countsInWords(summary)}
          </li>
        ))}
      </ul>
      {problems.length > 0 && (
        <details class="notice caution">
          <summary>{count(problems.length, 'thing')} to know about these figures</summary>
          <ul>
            {problems.map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
        </details>
      )}
      {Object.entries(MEASURES).map(([group, measures]) => (
        <Section key={group} title={group} about={about[group]}>
          {group === 'Effort scaling' && <Plots summaries={summaries} />}
          <MeasureTable label={group} measures={measures} summaries={summaries} />
          {group === 'Outcome' && <ComparisonTable summaries={summaries} />}
        </Section>
      ))}
      <SessionList runs={runs} />
    </main>
  );
}
