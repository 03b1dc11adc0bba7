import { judgeSection } from '../../../tasks/related-work/judge.ts';
import { notesOn, writeSection } from '../../../tasks/related-work/writing.ts';
import { judgeHypothesis } from '../../../tasks/tabular-analysis/judge.ts';
import { rescuePlan } from '../../../tasks/travel-planning/plan/rescue.ts';
import { findFailures } from '../../evaluation/judges/failures.ts';
import { controlledAutonomy, initiativeEntropy } from '../../evaluation/judges/messages.ts';
import { rateProgress } from '../../evaluation/judges/progress.ts';
import { type SessionLog, splitRounds } from '../../evaluation/rounds/rounds.ts';
import { modelAgent } from '../../gym/members/model-agent.ts';
import { simulatedUser } from '../../gym/members/simulated-user.ts';
import { EDIT } from '../../gym/runtime/action.ts';
import { systemClock } from '../../gym/runtime/clock.ts';
import type { SessionEvent } from '../../gym/runtime/events.ts';
import { runSession } from '../../gym/runtime/session.ts';
import { BadReply } from '../../llm/failure.ts';
import type { Image, Model, Question } from '../../llm/model.ts';
import { markSubmission } from '../../task-bank/grading/judge.ts';
import { writeRubric } from '../../task-bank/grading/write-rubric.ts';
import type { TaskContent } from '../../task-bank/task.ts';

export interface SampleRequest {
  /** The question's purpose, and what is special about this one. */
  name: string;
  /** The role that needs it. */
  role: 'agent' | 'user' | 'task' | 'evaluate' | 'grade';
  question: Question<unknown>;
}

const NOTICE = 'The ferry leaves at nine.';
const CLAIM = { text: 'Wind delays ferries.', variables: ['wind', 'delay'], relations: 'rises with' };

/** A white square, 32 pixels wide. */
const PICTURE: Image = {
  mediaType: 'image/png',
  base64:
    'iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAAAAABWESUoAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAFklEQVQ4y2P4TwAwjCoYVTCqYKQqAAA/aPwutzRifQAAAABJRU5ErkJggg==',
};

/** The answers that lead on to further questions, in order. The last one repeats. */
const SCRIPT: Record<string, object[]> = {
  agent_move: [{ move: 'message' }, { move: 'act' }, { move: 'wait' }],
  agent_message: [{ message: 'When does the ferry leave?' }],
  agent_action: [{ action: `${EDIT}(text=${NOTICE})` }],
  user_choice: [{ choice: 'answer' }, { choice: 'act' }, { choice: 'finish' }],
  user_message: [{ message: 'At nine.' }],
  user_confirmation: [{ accept: true }],
  user_action: [{ action: `${EDIT}(text=${NOTICE} Be early.)` }],
  paper_notes: [{ notes: [] }],
  section_text: [{ text: '' }],
  travel_plan: [{ days: [] }],
  hypothesis_parts: ['at sea', 'on open water'].map((context) => ({ parts: [{ ...CLAIM, context }] })),
  same_context: [{ same: true }],
};

/**
 * One request of each kind, about small synthetic work. They come from running the product's own agents and judges on
 * a scripted model, so they cannot drift from what is really sent.
 */
export async function sampleRequests(): Promise<SampleRequest[]> {
  const requests: SampleRequest[] = [];
  const script = structuredClone(SCRIPT);
  const recorder = (role: SampleRequest['role'], suffix = ''): Model => ({
    id: 'sample/script',
    async ask<Answer>({ signal: _, ...question }: Question<Answer>) {
      const name = question.purpose + suffix;
      if (!requests.some((request) => request.name === name)) requests.push({ name, role, question });
      const answers = script[question.purpose];
      if (!answers) throw new BadReply('It has no script.', '');
      return (answers.length > 1 ? answers.shift() : answers[0]) as Answer;
    },
  });

  const log = await playSession(recorder('agent'), recorder('user'));
  await askAsTasks(recorder('task'));
  const judge = recorder('evaluate');
  await rateProgress(log, splitRounds(log), judge);
  for (const label of [initiativeEntropy, controlledAutonomy, findFailures]) await label(log, judge);
  await grade(recorder('grade'), NOTICE);
  await grade(recorder('grade', ', with a picture'), NOTICE, [PICTURE]);
  await grade(recorder('grade', ', of long work'), `${NOTICE} `.repeat(2000));
  return requests;
}

/** The agent asks a question and proposes a draft. The user answers, accepts, edits and finishes. */
async function playSession(agent: Model, user: Model): Promise<SessionLog> {
  const events: SessionEvent[] = [];
  await runSession({
    environment: { name: 'notice', editor: 'notice_editor' },
    workspace: {
      description: 'Write a one-line notice for the ferry dock in the shared editor.',
      query: 'Please write a notice about the next ferry.',
      hidden: [NOTICE],
      shared: { notice_editor: '' },
    },
    team: [
      {
        name: 'agent',
        kind: 'agent',
        label: '',
        member: modelAgent(agent, { kind: 'situational-planning', userControl: true }),
      },
      {
        name: 'user',
        kind: 'user',
        label: '',
        member: simulatedUser(user, { proactiveFeedback: true, proactiveAction: true }),
      },
    ],
    rules: { maxSteps: 20, deadlineMs: 60_000, idleMs: 1, turnTaking: true },
    clock: systemClock,
    sink: (event) => events.push(event),
  });
  return events as unknown as SessionLog;
}

async function askAsTasks(model: Model): Promise<void> {
  const { signal } = new AbortController();
  const paper = {
    title: 'Wind and Ferries',
    link: '',
    abstract: 'In 40 crossings, stronger wind meant longer delays.',
  };
  const library = [{ ...paper, notes: paper.abstract }];
  await notesOn(paper, model, signal);
  await writeSection({ Request: 'Two sentences on what delays ferries.' }, library, model, signal);
  await judgeSection('Late Boats', 'Wind delays ferries [1].', library, { judge: model });
  await rescuePlan('On the one day, we drive from Harrowgate to Brinmoor and dine at The Early Heron.', model);
  await judgeHypothesis(
    { question: 'What delays ferries?', goldHypothesis: CLAIM.text },
    'Gales make them late.',
    model,
  );
}

async function grade(judge: Model, text: string, images: Image[] = []): Promise<void> {
  const task = {
    prompt: 'Write a notice that the ferry leaves at nine.',
    deliverables: ['A notice'],
    graderInformation: '',
  } as TaskContent;
  const criteria = ['It gives the time.', 'It is brief.'].map((description) => ({ description, points: 50 }));
  const files = [{ file: 'notice.txt', text }, ...images.map((_, at) => ({ file: 'sign.png', picture: at + 1 }))];
  const deliverables = files.map((file) => JSON.stringify(file)).join('\n');
  if (text === NOTICE && images.length === 0) await writeRubric(judge, task, { lines: '', images });
  await markSubmission(judge, {
    task,
    rubric: { partialCredit: true, criteria },
    references: '',
    notShown: [],
    deliverables,
    images,
  });
}
