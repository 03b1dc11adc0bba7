import type { ImportedTask } from '../../importing/import-tasks.ts';
import type { NamedFile } from '../../task-bank/documents/named-file.ts';
import type { GradeOutcome } from '../../task-bank/grading/outcome.ts';
import type { TaskRubric } from '../../task-bank/rubric.ts';
import type { TaskRecord } from '../../task-bank/task-bank.ts';
import { count } from '../output.ts';

const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');
const listed = (heading: string, lines: string[]): string | false =>
  lines.length > 0 && [`${heading}:`, ...lines.map((line) => `  ${line}`)].join('\n');
const fileLine = ({ name, size }: NamedFile): string => `${name} (${count(size, 'byte')})`;
const rounded = (value: number): string => String(Number(value.toFixed(2)));

export function importText(tasks: ImportedTask[]): string {
  const counts = (['new', 'changed', 'unchanged'] as const).map(
    (wanted) => `${count(tasks.filter(({ status }) => status === wanted).length)} ${wanted}`,
  );
  const missing = tasks.flatMap(({ id, missingFiles }) => missingFiles.map((name) => `${id}  ${name}`));
  const lacking = tasks.filter(({ missingFiles }) => missingFiles.length > 0).length;
  return paragraphs(
    listed('Missing files', missing),
    `Imported ${count(tasks.length, 'task')}: ${counts.join(', ')}.`,
    lacking > 0 &&
      `Missing: ${count(missing.length, 'reference file')} of ${count(lacking, 'task')}. Workers get no task that lacks a file. ` +
        'Download the files, and import again with --files and their folder.',
  );
}

export function taskText({ task, rubric, versions }: TaskRecord): string {
  const facts = [
    `${task.id}, version ${task.version} of ${versions.length}`,
    task.synthetic && 'synthetic',
    task.retired && 'retired',
    task.published && 'published',
    task.live && `live: ${task.live.environment}, case ${task.live.case}`,
    task.occupations.length > 0 && `occupations ${task.occupations.join(', ')}`,
    task.sector && `sector ${task.sector}`,
  ];
  return paragraphs(
    `${task.title}\n${facts.filter(Boolean).join(' · ')}`,
    task.prompt,
    listed('Deliverables', task.deliverables),
    listed('Software', task.software),
    listed('Reference files', [
      ...task.referenceFiles.map(fileLine),
      ...task.missingFiles.map((name) => `${name} (missing)`),
    ]),
    task.graderInformation && `For graders only:\n${task.graderInformation}`,
    task.userBrief && `For the simulated user only:\n${task.userBrief}`,
    listed('Check', task.checkFiles?.map(fileLine) ?? []),
    listed('Solution', task.solutionFiles?.map(fileLine) ?? []),
    !task.live && rubricText(rubric),
  );
}

const ORIGINS = {
  task: "the task's own",
  generated: 'generated',
  operator: 'edited by the operator',
  standard: 'the four standard categories',
};

export function rubricText(rubric: TaskRubric | null): string {
  if (!rubric) return 'No rubric yet. One is made when the task is first graded.';
  const lines = rubric.criteria.flatMap(({ category, description, points, expected, method }, at) => [
    category !== rubric.criteria[at - 1]?.category && category,
    `${rounded(points).padStart(5)}  ${description}`,
    expected && `       Expected: ${expected}`,
    method && `       Method: ${method}`,
  ]);
  const state = [
    ORIGINS[rubric.origin],
    rubric.frozen ? 'frozen' : 'a draft',
    !rubric.partialCredit && 'no partial credit',
  ];
  return [`Rubric (${state.filter(Boolean).join(', ')}):`, ...lines].filter(Boolean).join('\n');
}

export function gradeText(outcome: GradeOutcome & { rubric: TaskRubric | null }): string {
  const scored = outcome.verdicts.filter((verdict) => verdict.kind === 'scored');
  const criteria = (scored.length > 0 ? (outcome.rubric?.criteria ?? []) : []).map(({ description, points }, at) =>
    [
      description,
      ...scored.map(
        ({ model, marks }) => `  ${rounded(marks[at].points)} of ${rounded(points)}  ${model}: ${marks[at].evidence}`,
      ),
    ].join('\n'),
  );
  return paragraphs(
    ...criteria,
    listed('Reference files that the judges did without', scored[0]?.notShown ?? []),
    scored.map(({ model, score }) => `${model}: ${rounded(score)}`).join('\n'),
    outcome.kind === 'needs-operator' ? `Not graded. ${outcome.message}` : `Score: ${rounded(outcome.score)}`,
    outcome.kind === 'undelivered' && 'Nothing was delivered: every file is blank.',
  );
}
