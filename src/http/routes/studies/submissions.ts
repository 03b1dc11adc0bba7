import { z } from 'zod';
import { label } from '../../../board/episodes/fields.ts';
import { Refusal } from '../../../core/errors.ts';
import { basedOn } from '../../../core/revision.ts';
import {
  gradeByHand,
  listSubmissions,
  operatorGradeSchema,
  retry,
  rubricFor,
  showSubmission,
  submissionSchema,
  submissionSummarySchema,
} from '../../../study/grading/review.ts';
import type { StudyContext } from '../../../study/studies/context.ts';
import { taskRubricSchema } from '../../../task-bank/rubric.ts';
import { ATTACHMENT, Attachment, route } from '../../route.ts';
import { STUDY, studyParams } from './studies.ts';

const SUBMISSION = `${STUDY}/submissions/{id}` as const;
const params = studyParams.extend({ id: label });

export function submissionRoutes(context: StudyContext) {
  const ofSubmission = { role: 'operator', params } as const;
  return [
    route({
      name: 'listSubmissions',
      method: 'get',
      path: `${STUDY}/submissions`,
      role: 'operator',
      summary: 'List submissions, oldest first',
      params: studyParams,
      returns: z.object({ submissions: z.array(submissionSummarySchema) }),
      handle: async ({ params: { study } }) => ({ submissions: await listSubmissions(context, study) }),
    }),
    route({
      ...ofSubmission,
      name: 'getSubmission',
      method: 'get',
      path: SUBMISSION,
      summary: "Read a submission, with its task and the judges' verdicts",
      returns: submissionSchema,
      handle: ({ params: { study, id } }) => showSubmission(context, study, id),
    }),
    route({
      name: 'downloadSubmissionFile',
      method: 'get',
      path: `${SUBMISSION}/files/{hash}`,
      role: 'operator',
      summary: "Download a deliverable, a log, or one of the task's reference files",
      params: params.extend({ hash: z.string() }),
      returns: ATTACHMENT,
      async handle({ params: { study, id, hash } }) {
        const { uploads, content } = await showSubmission(context, study, id);
        const file = [...uploads, ...content.referenceFiles].find((candidate) => candidate.hash === hash);
        if (!file) throw new Refusal('not-found', 'The submission has no such file.');
        return new Attachment(file.name, context.files.read(hash));
      },
    }),
    route({
      ...ofSubmission,
      name: 'openSubmissionRubric',
      keptReply: 'none',
      method: 'post',
      path: `${SUBMISSION}/rubric`,
      summary: 'The rubric to grade it by',
      description: 'If this version of the task has no frozen rubric yet, its draft or the standard one is frozen now.',
      returns: taskRubricSchema,
      handle: ({ params: { study, id } }) => rubricFor(context, study, id),
    }),
    route({
      ...ofSubmission,
      name: 'gradeSubmission',
      method: 'post',
      path: `${SUBMISSION}/grade`,
      summary: 'Grade or regrade it against the rubric',
      query: z.strictObject({ basedOn }),
      body: operatorGradeSchema,
      returns: submissionSchema,
      async handle({ params: { study, id }, query, body }) {
        await gradeByHand(context, study, id, body, query.basedOn);
        return showSubmission(context, study, id);
      },
    }),
    route({
      ...ofSubmission,
      name: 'retrySubmission',
      method: 'post',
      path: `${SUBMISSION}/retry`,
      summary: 'Put it back in the queue',
      description: 'Judges who gave a score are not asked again.',
      returns: submissionSchema,
      async handle({ params: { study, id } }) {
        await retry(context, study, id);
        return showSubmission(context, study, id);
      },
    }),
  ];
}
