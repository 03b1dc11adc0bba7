import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { type ServiceOptions, serviceCommand, withStudy } from '../connect.ts';
import { parseNumber } from '../options.ts';
import { count, report, table } from '../output.ts';

interface GradeOptions extends ServiceOptions {
  points: number[];
  reason?: string;
}

export function addSubmissionCommands(studies: Command): void {
  serviceCommand(studies, 'submissions <study>', 'list submissions and their grades').action(
    async (id: string, options: ServiceOptions) => {
      report(await withStudy(id, options, (study) => study.submissions()), options, (submissions) =>
        table(submissions, {
          id: (submission) => submission.id,
          task: ({ task }) => task,
          state: ({ state, episode }) => (episode?.isVoid ? 'void' : state),
          judges: ({ judgeScores }) => judgeScores.map((score) => score.toFixed(1)).join(' and '),
          score: ({ episode }) => episode?.score.toFixed(1),
          problem: ({ problem }) => problem,
        }),
      );
    },
  );

  serviceCommand(studies, 'download <study> <submission>', "save a submission's deliverables and logs")
    .requiredOption('--out <folder>', 'where to put them')
    .action(async (id: string, submission: string, options: ServiceOptions & { out: string }) => {
      const paths = await withStudy(id, options, async (study) => {
        const { isSafeName } = await import('../../task-bank/documents/named-file.ts');
        const written: string[] = [];
        for (const { kind, name, hash } of (await study.submission(submission)).uploads) {
          if (!isSafeName(`${kind}/file`) || !isSafeName(name))
            throw new Error(`"${name}" would be saved outside the folder.`);
          const path = join(options.out, kind, name);
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, new Uint8Array(await (await study.file(submission, hash)).arrayBuffer()), {
            mode: 0o600,
          });
          written.push(path);
        }
        return written;
      });
      report(paths, options, () => paths.join('\n'));
    });

  serviceCommand(studies, 'rubric <study> <submission>', 'freeze and print the rubric to grade a submission by').action(
    async (id: string, submission: string, options: ServiceOptions) => {
      report(
        await withStudy(id, options, (study) => study.rubric(submission)),
        options,
        ({ criteria, partialCredit }) =>
          table(criteria, {
            points: ({ points }) => `0 ${partialCredit ? 'to' : 'or'} ${points}`,
            criterion: ({ description, expected }) => (expected ? `${description} Expected: ${expected}` : description),
          }),
      );
    },
  );

  serviceCommand(studies, 'grade <study> <submission>', 'grade or regrade a submission against its rubric')
    .requiredOption('--points <list>', 'for each criterion in order, such as 35,20,20,10', (list) =>
      list.split(',').map(parseNumber),
    )
    .option('--reason <text>', 'required for a regrade; public and permanent')
    .action(async (id: string, submission: string, options: GradeOptions) => {
      const grade = { marks: options.points.map((points) => ({ points })), reason: options.reason };
      const graded = await withStudy(id, options, (study) => study.grade(submission, grade));
      const { state, episode, problem = '' } = graded;
      if (state !== 'recorded' || !episode)
        throw new Error(`The grade is kept, but is not on the board yet. ${problem}`);
      report(graded, options, () => `Episode ${episode.number} has the score ${episode.score.toFixed(1)}.`);
    });

  serviceCommand(studies, 'retry <study> [submission]', 'queue a submission again, or all that wait for review').action(
    async (id: string, submission: string | undefined, options: ServiceOptions) => {
      const queued = await withStudy(id, options, async (study) => {
        const waiting = (await study.submissions()).filter(({ state }) => state === 'review').map((one) => one.id);
        const ids = submission ? [submission] : waiting;
        for (const one of ids) await study.retry(one);
        return ids;
      });
      report(queued, options, () => `Queued ${count(queued.length, 'submission')} for the server to grade.`);
    },
  );
}
