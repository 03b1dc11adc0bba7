import { strToU8, zipSync } from 'fflate';
import { sha256 } from '../../core/hash.ts';
import { type CsvCell, csvText } from '../../files/write-csv.ts';
import type { Mark } from '../../task-bank/rubric.ts';
import { verdictsOf } from '../grading/submissions.ts';
import { completionOf, isBlank } from '../participation/completion.ts';
import { tallyOf } from './progress.ts';
import { countWhere, type Snapshot, skillsIn, type Work, type Worker } from './snapshot.ts';

/** Without it, Excel reads the file in a legacy encoding and mangles people's names. */
const BYTE_ORDER_MARK = '\uFEFF';

/** Columns by their heading. */
function csv<Row>(rows: Row[], columns: Record<string, (row: Row) => CsvCell>): string {
  const cells = rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row)));
  return csvText([Object.keys(columns), ...cells]);
}

const minutesOf = ({ assignedAt, endedAt }: Work): number | undefined =>
  endedAt ? Math.round((Date.parse(endedAt) - Date.parse(assignedAt)) / 60_000) : undefined;

/** Who is owed what. It has no pseudonym, score or answer. */
export function paymentList({ study, workers }: Snapshot): string {
  const consenting = workers.filter(({ consents }) => consents.length > 0);
  const completion = ({ finishedAt, work }: Worker) => (finishedAt ? completionOf(study.definition, work) : undefined);
  const list = csv(
    consenting.sort((a, b) => String(a.name).localeCompare(String(b.name), 'en')),
    {
      participant: ({ name }) => name,
      via: ({ via }) => via,
      state: ({ state }) => state,
      submitted: ({ work }) => tallyOf(work).submitted - countWhere(work, isBlank),
      skipped: ({ work }) => tallyOf(work).skipped,
      finishedAt: ({ finishedAt }) => finishedAt,
      exclusion: ({ exclusion }) => exclusion,
      blank: ({ work }) => countWhere(work, isBlank),
      outcome: (worker) => completion(worker)?.outcome,
      code: (worker) => completion(worker)?.code,
    },
  );
  return BYTE_ORDER_MARK + list;
}

/** A zip of tables. It has no name, file or time of day, and what people or judges wrote only if asked. */
export async function researchData(snapshot: Snapshot, withText: boolean): Promise<Uint8Array> {
  const { study, workers: all } = snapshot;
  const skills = await skillsIn(snapshot);
  const text = (written: string | undefined): string | undefined => (withText ? written : undefined);
  const codeOf = ({ id, pseudonym }: Worker): string => pseudonym ?? `unrated-${sha256(id).slice(0, 10)}`;
  const workers = all
    .filter(({ consents }) => consents.length > 0)
    .map((worker) => ({ ...worker, code: codeOf(worker) }))
    .sort((a, b) => (a.code < b.code ? -1 : 1));
  const work = workers.flatMap(({ code, work: own }) => own.map((one) => ({ ...one, code })));

  const answers = workers.flatMap(({ code, answers: surveys }) =>
    Object.entries(surveys).flatMap(([moment, given]) =>
      Object.entries(given).map(([question, answer]) => ({ code, moment, question, answer })),
    ),
  );
  const marks = work.flatMap(({ code, position, submission }) => {
    const judged = (submission ? verdictsOf(submission) : []).filter((verdict) => verdict.kind === 'scored');
    const byHand = { model: 'operator', promptVersion: undefined, marks: submission?.grade?.marks ?? ([] as Mark[]) };
    return [...judged, byHand].flatMap(({ model, promptVersion, marks: given }) =>
      given.map((mark, at) => ({ code, position, model, promptVersion, criterion: at + 1, ...mark })),
    );
  });

  // The completion code would let a reader claim payment.
  const { completion: _, ...definition } = study.definition;
  // Set-up instructions can hold a shared account's password.
  const agents = definition.agents.map(({ setup: _setup, ...agent }) => agent);
  const files = {
    'study.json': JSON.stringify({ ...definition, agents, consents: study.consents }, null, 2),
    'workers.csv': csv(workers, {
      worker: ({ code }) => code,
      state: ({ state }) => state,
      occupation: ({ occupation }) => occupation,
      consentVersion: ({ consents }) => consents.at(-1)?.version,
      skill: ({ pseudonym }) => skills.get(pseudonym),
    }),
    'assignments.csv': csv(work, {
      worker: ({ code }) => code,
      position: ({ position }) => position,
      agent: ({ agent }) => agent,
      task: ({ task }) => task,
      taskVersion: ({ taskVersion }) => taskVersion,
      match: ({ match }) => match,
      outcome: ({ state }) => state,
      date: ({ endedAt }) => endedAt?.slice(0, 10),
      elapsedMinutes: minutesOf,
      satisfaction: ({ satisfaction }) => satisfaction,
      episode: ({ episode }) => episode?.number,
      status: ({ episode }) => episode?.status,
      score: ({ episode }) => episode?.score,
      gradedBy: ({ submission }) => submission?.grade?.by,
      rounds: ({ effort }) => effort?.rounds,
      minutes: ({ effort }) => effort?.minutes,
      tokens: ({ effort }) => effort?.tokens,
      remark: ({ remark }) => text(remark),
      hosted: ({ isHosted }) => Number(isHosted ?? false),
      agentVersion: ({ release }) => release?.agentVersion,
      model: ({ release }) => release?.model,
    }),
    'answers.csv': csv(
      answers.filter(({ answer }) => withText || typeof answer === 'number'),
      {
        worker: ({ code }) => code,
        when: ({ moment }) => moment,
        question: ({ question }) => question,
        answer: ({ answer }) => answer,
      },
    ),
    'marks.csv': csv(marks, {
      worker: ({ code }) => code,
      position: ({ position }) => position,
      grader: ({ model }) => model,
      promptVersion: ({ promptVersion }) => promptVersion,
      criterion: ({ criterion }) => criterion,
      points: ({ points }) => points,
      evidence: ({ evidence }) => text(evidence),
    }),
  };
  const entries = Object.entries(files).map(([name, content]) => [name, strToU8(content)]);
  // A fixed time, so that the same data gives the same bytes.
  return zipSync(Object.fromEntries(entries), { mtime: study.createdAt });
}
