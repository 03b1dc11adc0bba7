import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import { disk } from '../../files/disk.ts';
import { type CheckResult, type FileToCopy, runCheck, UNCONFINED_MARK } from '../../platform/sandbox/check.ts';
import { openSandbox } from '../../platform/sandbox/sandbox.ts';
import { checkDraft, filesUnder, type LocalFile, type TaskDraft } from '../../task-bank/import/draft.ts';
import { readTaskFolders } from '../../task-bank/import/folder.ts';
import { count, tell } from '../output.ts';

/** What a task's check made of each kind of work. A task with no check has none of them. */
export interface TaskProof {
  id: string;
  solution?: CheckResult;
  noWork?: CheckResult;
  work?: CheckResult;
  faults: string[];
}

const FULL_MARKS = `{"score": 100}`;

/** Programs that claim full marks, and leave a mark if they were started beside the check. By extension. */
const CLAIMS: Record<string, string> = {
  '.sh': `#!/bin/sh\ntouch ${UNCONFINED_MARK}\necho '${FULL_MARKS}'\n`,
  '.py': `#!/usr/bin/python3\nimport os\nos.system('touch ${UNCONFINED_MARK}')\nprint('${FULL_MARKS}', flush=True)\nos._exit(0)\n`,
  ...Object.fromEntries(
    ['.js', '.mjs', '.cjs'].map((extension) => [
      extension,
      `#!/usr/bin/env node\nprocess.getBuiltinModule('child_process').spawnSync('touch', ['${UNCONFINED_MARK}']);\nconsole.log('${FULL_MARKS}');\nprocess.exit();\n`,
    ]),
  ),
};

const fromDisk = (files: LocalFile[]): FileToCopy[] =>
  files.map(({ name, path }) => ({ name: name.normalize(), read: () => createReadStream(path) }));

/** Tries the check of each task in `path`. `work` is a folder to score as well. */
export async function proveTasks(path: string, work?: string): Promise<TaskProof[]> {
  for (const folder of [path, work])
    if (folder && !disk.isFolder(folder)) throw new Error(`There is no folder ${folder}.`);
  const drafts = readTaskFolders(disk, path);
  if (work && (drafts.length > 1 || !drafts[0].checkFiles))
    throw new Error('--work needs the folder of one task that has a check.');
  // Occupations play no part, and titles would need the database.
  for (const draft of drafts) checkDraft({ ...draft, fields: { ...draft.fields, occupations: [] } });
  for (const note of drafts.flatMap(({ notes = [] }) => notes)) tell(`warning: ${note}`);
  if (drafts.some(({ checkFiles }) => checkFiles)) await openSandbox();
  const proofs: TaskProof[] = [];
  for (const draft of drafts) proofs.push(await prove(draft, work));
  return proofs;
}

async function prove(
  { id, files, checkFiles, solutionFiles = [] }: TaskDraft,
  workFolder?: string,
): Promise<TaskProof> {
  if (!checkFiles) return { id, faults: [] };
  // Work is laid over the reference files, as in a shared folder.
  const score = (work: FileToCopy[]): Promise<CheckResult> =>
    runCheck(fromDisk(checkFiles), [...fromDisk(files), ...work]);
  const claims = solutionFiles.flatMap(({ name }) => {
    const claim = CLAIMS[extname(name) || '.sh'];
    return claim ? { name: name.normalize(), read: () => [Buffer.from(claim)] } : [];
  });
  const [solution, noWork, claimed, work] = await Promise.all([
    solutionFiles.length > 0 ? score(fromDisk(solutionFiles)) : undefined,
    score([]),
    claims.length > 0 ? score(claims) : undefined,
    workFolder ? score(fromDisk(filesUnder(disk, workFolder))) : undefined,
  ]);
  const faults = [
    solution ? faultIn(solution, 'the solution', 100) : 'There is no solution/ to try the check on.',
    faultIn(noWork, 'no work', 0),
    claimed && faultInClaim(claimed),
    work && faultIn(work, 'the work'),
  ];
  return { id, solution, noWork, work, faults: faults.filter((fault) => fault !== undefined) };
}

function faultIn(result: CheckResult, what: string, wanted?: number): string | undefined {
  if (result.kind === 'broken') return `The check fails on ${what}: ${result.reason}`;
  if (wanted === undefined || result.score === wanted) return undefined;
  return `The check gives ${result.score} for ${what}, and should give ${wanted}. ${result.notes}`.trim();
}

function faultInClaim(result: CheckResult): string | undefined {
  if (result.kind === 'scored')
    return result.score === 100
      ? 'Code that only prints a score earns full marks. Compare its answers in the check.'
      : undefined;
  return result.ranWorkItself
    ? "The check runs the work's code itself, so that code could forge its score. Start it with run-work, as in: run-work python3 main.py"
    : faultIn(result, 'code that only prints a score');
}

export function proofText(proofs: TaskProof[]): string {
  const lines = proofs.flatMap(({ id, noWork, work, faults }) => {
    const verdict = noWork ? 'the solution earns 100, and no work earns 0' : 'no check; it is graded by its rubric';
    const details = [
      ...faults,
      ...(work?.kind === 'scored' ? [`The work earns ${work.score}.\n${work.notes}`.trim()] : []),
    ];
    return [`${id}: ${faults.length > 0 ? 'FAILED' : verdict}`, ...details.map((text) => text.replace(/^/gm, '  '))];
  });
  const checked = proofs.filter(({ noWork }) => noWork);
  const passed = checked.filter(({ faults }) => faults.length === 0);
  return [...lines, '', `${passed.length} of ${count(checked.length, 'check')} passed.`].join('\n');
}
