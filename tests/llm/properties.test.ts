import fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { TokenBudget } from '../../src/llm/budget.ts';
import { connect } from '../../src/llm/connect.ts';
import { openModel } from '../../src/platform/models.ts';
import { markSubmission } from '../../src/task-bank/grading/judge.ts';
import { modelServer } from '../support/gym.ts';
import { awkward, holdsFor, madeOf, spoilt, withTypo } from '../support/properties.ts';

function modelSaying(text) {
  const provider = async () => ({ text, stop: 'done', usage: { input: 1, output: 1 } });
  return connect({ id: 'fake/m', provider, timeoutMs: 60_000, budget: new TokenBudget() });
}

const schema = z.object({
  claims: z.array(z.object({ relation: z.enum(['same', 'more general']), note: z.string() })),
});
const answerIn = (text) => modelSaying(text).ask({ purpose: 'claims', system: '', prompt: '', schema });

it("a model's name is all that follows its provider", async () => {
  const { url, asked } = await modelServer(() => ({ answer: { claims: [] } }));
  const settings = { baseUrl: `${url}/v1`, maxOutputTokens: 10, timeoutMs: 60_000, budget: new TokenBudget() };
  await holdsFor(20, madeOf('a/:.-@').filter(Boolean), async (name) => {
    await connect(await openModel(`compatible/${name}`, settings)).ask({
      purpose: 'claims',
      system: '',
      prompt: '',
      schema,
    });
    expect(asked.at(-1).model).toBe(name);
    await expect(openModel(name, settings)).rejects.toThrow('Write the model');
  });
});

it('a reply is read with or without a fence, and with its choices in any letter case', () => {
  const claim = fc.record({
    relation: fc.mixedCase(fc.constantFrom('same', 'more general')),
    note: fc.oneof(awkward, fc.constantFrom('```', 'Same')),
  });
  return holdsFor(200, fc.array(claim), fc.constantFrom('', '```', '```json'), async (claims, fence) => {
    expect(await answerIn(` ${fence}\n${JSON.stringify({ claims })}\n${fence.slice(0, 3)}\n`)).toEqual({
      claims: claims.map(({ relation, note }) => ({ relation: relation.toLowerCase(), note })),
    });
  });
});

it('a damaged reply fits the schema, or is kept as a bad one', () => {
  const good = { claims: [{ relation: 'same', note: 'Yes.' }] };
  return holdsFor(
    300,
    fc.oneof(
      spoilt(good).map((reply) => JSON.stringify(reply)),
      withTypo(JSON.stringify(good)),
    ),
    (text) =>
      answerIn(text).then(
        (answer) => schema.safeParse(answer).success,
        ({ name, reply }) => name === 'BadReply' && reply === text,
      ),
  );
});

it("a judge's marks count, in any order, only if each criterion has one within its points", () => {
  const criteria = [60, 40, -20].map((points) => ({ description: 'So.', points }));
  const task = { prompt: 'Add.', graderInformation: '', deliverables: [] };
  const submitted = {
    task,
    rubric: { partialCredit: true, criteria },
    references: '',
    notShown: [],
    deliverables: '',
    images: [],
  };
  const points = fc.tuple(
    fc.integer({ min: -5, max: 65 }),
    fc.integer({ min: -5, max: 45 }),
    fc.integer({ min: -25, max: 5 }),
  );
  const order = fc.oneof(fc.shuffledSubarray([1, 2, 3], { minLength: 3 }), fc.array(fc.nat(4), { maxLength: 4 }));
  return holdsFor(300, points, order, async ([a, b, c], numbers) => {
    const marks = numbers.map((criterion) => ({ criterion, evidence: 'Seen.', points: [0, a, b, c, 0][criterion] }));
    const isSound =
      numbers.toSorted().join() === '1,2,3' && a >= 0 && a <= 60 && b >= 0 && b <= 40 && c >= -20 && c <= 0;
    expect(await markSubmission(modelSaying(JSON.stringify({ marks, cannotJudge: null })), submitted)).toMatchObject(
      isSound ? { kind: 'scored', score: Math.max(0, a + b + c) } : { kind: 'failed' },
    );
  });
});
