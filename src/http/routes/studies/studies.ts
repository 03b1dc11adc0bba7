import { z } from 'zod';
import { boardId } from '../../../board/ledger/board.ts';
import { basedOn } from '../../../core/revision.ts';
import { planSchema, planStudy } from '../../../study/planning/plan.ts';
import { planRequestSchema } from '../../../study/planning/request.ts';
import { boardSpreadOf } from '../../../study/planning/spread.ts';
import { progressSchema, reportProgress } from '../../../study/reports/progress.ts';
import { snapshotOf } from '../../../study/reports/snapshot.ts';
import { reportSurveys, surveyReportSchema } from '../../../study/reports/survey-report.ts';
import { findStudy, type StudyContext } from '../../../study/studies/context.ts';
import { studyDefinitionSchema } from '../../../study/studies/definition.ts';
import { MB, STUDY_LIMITS } from '../../../study/studies/limits.ts';
import {
  createStudy,
  describeStudy,
  setStatus,
  studySchema,
  studyStatusSchema,
  updateStudy,
} from '../../../study/studies/studies.ts';
import { boardOf } from '../../../study/studies/study-board.ts';
import { API, ATTACHMENT, Attachment, Created, route } from '../../route.ts';

export const STUDY = `${API}/studies/{study}` as const;
export const studyParams = z.object({ study: boardId });

async function* asStream(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield bytes;
}

export function studyRoutes(context: StudyContext) {
  const ofStudy = { role: 'operator', params: studyParams } as const;
  return [
    route({
      name: 'listStudies',
      method: 'get',
      path: `${API}/studies`,
      role: 'operator',
      summary: 'List studies',
      returns: z.object({ studies: z.array(studySchema) }),
      handle: async () => ({
        studies: await Promise.all((await context.store.allStudies()).map((study) => describeStudy(context, study))),
      }),
    }),
    route({
      name: 'readStudyFile',
      method: 'post',
      path: `${API}/study-files`,
      role: 'operator',
      summary: 'Read a study file, in TOML or JSON',
      description: 'Nothing is stored. Send the answer on to create or change the study.',
      uploadBytes: STUDY_LIMITS.studyFileMegabytes * MB,
      returns: studyDefinitionSchema,
      handle: async ({ upload }) => (await import('../../../study/studies/study-file.ts')).readStudyFile(upload()),
    }),
    route({
      name: 'planStudy',
      method: 'get',
      path: `${API}/study-plan`,
      role: 'operator',
      summary: 'How many workers and episodes it takes to detect a gap between two agents',
      description: 'Give `gap` to learn the workers, `workers` to learn the gap, or both to learn the power.',
      query: planRequestSchema,
      returns: planSchema,
      async handle({ query }) {
        const fitted = query.board === undefined ? undefined : await boardSpreadOf(await boardOf(context, query.board));
        return planStudy(query, fitted);
      },
    }),
    route({
      name: 'createStudy',
      method: 'post',
      path: `${API}/studies`,
      role: 'operator',
      summary: 'Create a study, with a private board of the same id',
      body: studyDefinitionSchema,
      returns: studySchema,
      creates: true,
      handle: async ({ body }) => new Created(await describeStudy(context, await createStudy(context, body))),
    }),
    route({
      ...ofStudy,
      name: 'getStudy',
      method: 'get',
      path: STUDY,
      summary: 'Read a study',
      returns: studySchema,
      handle: async ({ params }) => describeStudy(context, await findStudy(context.store, params.study)),
    }),
    route({
      ...ofStudy,
      name: 'updateStudy',
      method: 'put',
      path: STUDY,
      summary: "Replace a study's definition",
      description: 'Workers are asked again when the version of the consent form changes.',
      query: z.strictObject({ basedOn }),
      body: studyDefinitionSchema,
      returns: studySchema,
      handle: async ({ params, query, body }) =>
        describeStudy(context, await updateStudy(context, params.study, body, query.basedOn)),
    }),
    route({
      ...ofStudy,
      name: 'setStudyStatus',
      method: 'patch',
      path: STUDY,
      summary: 'Close or publish a study, or undo that',
      body: studyStatusSchema,
      returns: studySchema,
      handle: async ({ params, body }) => describeStudy(context, await setStatus(context, params.study, body)),
    }),
    route({
      ...ofStudy,
      name: 'getStudyProgress',
      method: 'get',
      path: `${STUDY}/progress`,
      summary: 'Progress and coverage, with skips and abandonments for each agent',
      returns: progressSchema,
      handle: async ({ params }) => reportProgress(context, await snapshotOf(context, params.study)),
    }),
    route({
      ...ofStudy,
      name: 'getSurveyReport',
      method: 'get',
      path: `${STUDY}/surveys`,
      summary: 'Changes in the survey answers, and their correlation with skill',
      returns: surveyReportSchema,
      handle: async ({ params }) => reportSurveys(await snapshotOf(context, params.study)),
    }),
    route({
      ...ofStudy,
      name: 'exportResearchData',
      method: 'get',
      path: `${STUDY}/research.zip`,
      summary: 'The research data, without identities',
      query: z.strictObject({
        withText: z.stringbool().default(false).describe('Adds what workers and judges wrote, which can name people.'),
      }),
      returns: ATTACHMENT,
      async handle({ params: { study }, query }) {
        const { researchData } = await import('../../../study/reports/exports.ts');
        const zip = await researchData(await snapshotOf(context, study), query.withText);
        return new Attachment(`${study}-research.zip`, asStream(zip));
      },
    }),
    route({
      ...ofStudy,
      name: 'exportPayments',
      method: 'get',
      path: `${STUDY}/payments.csv`,
      summary: 'The payment list, without scores or answers',
      returns: ATTACHMENT,
      async handle({ params: { study } }) {
        const { paymentList } = await import('../../../study/reports/exports.ts');
        return new Attachment(`${study}-payments.csv`, paymentList(await snapshotOf(context, study)));
      },
    }),
  ];
}
