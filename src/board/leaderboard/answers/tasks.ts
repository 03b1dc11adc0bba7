import { z } from 'zod';
import { builtInTitle, ONET_CREDIT } from '../../../occupations/built-in.ts';
import { groupOf, OCCUPATION_GROUPS } from '../../../occupations/groups.ts';
import { SECTORS } from '../../../occupations/sectors.ts';
import { Z_95 } from '../../../rating/calibrated/normal.ts';
import { LIMITS } from '../../limits.ts';
import type { ListedTask } from '../../task-catalogue.ts';
import type { RatedTask } from '../jobs/tasks.ts';
import type { Filter } from '../selection.ts';
import type { BoardView } from '../view.ts';

const titled = z.object({ code: z.string(), title: z.string() });

const entrySchema = z.object({
  id: z.string(),
  title: z.string().describe('The id, for a task that is not in the task bank.'),
  occupations: z.array(titled.extend({ group: titled })),
  sector: titled.nullable(),
  synthetic: z.boolean(),
  retired: z.boolean(),
  n: z.int().describe('Rated episodes.'),
  meanScore: z.number().nullable(),
  expectedScore: z.number().nullable().describe("The calibrated model's, for the board's average team."),
  interval: z.tuple([z.number(), z.number()]).nullable().describe('95%, of `expectedScore`.'),
  difficulty: z.number().nullable().describe('The points that a team loses on it, against the average task.'),
});

export const boardTasksSchema = z.object({
  total: z.int(),
  entries: z.array(entrySchema).describe(`The ${LIMITS.pageSize} with the most episodes.`),
  credit: z.string().describe("To be shown with the occupations' titles."),
});

export type BoardTasks = z.output<typeof boardTasksSchema>;

/** The tasks that are rated at `sequence`, and those that are published. Only an operator sees the rest of the bank. */
export async function answerTasks(view: BoardView, sequence: number, filter: Filter): Promise<BoardTasks> {
  const { catalogue } = view.ledger;
  const { value: ratedTasks } = await view.at(sequence).ask('tasks', filter, await view.fullFit(filter));
  const rated = new Map(ratedTasks.map((task) => [task.id, task]));
  const tasks = new Map([...rated].map(([id, task]) => [id, asListed(task)]));
  if (catalogue) {
    // The task bank can change without a ledger entry, so this answer must not be cached by sequence.
    view.isBehind = true;
    view.checkRateLimit();
    const seesBank = view.caller.role === 'operator';
    for (const task of await catalogue.list()) {
      const inLedger = tasks.get(task.id);
      // The bank keeps no history, so it only labels the tasks that a past board had.
      if (!view.isLatest) {
        if (inLedger) Object.assign(inLedger, { title: task.title, synthetic: task.synthetic });
      } else if (inLedger || ((seesBank || task.published) && !task.retired && matches(task, filter))) {
        tasks.set(task.id, task);
      }
    }
  }

  const episodesOf = ({ id }: ListedTask): number => rated.get(id)?.n ?? 0;
  const shown = [...tasks.values()]
    .sort((a, b) => episodesOf(b) - episodesOf(a) || (a.id < b.id ? -1 : 1))
    .slice(0, LIMITS.pageSize);
  const titles = new Map<string, string | undefined>();
  for (const code of new Set(shown.flatMap(({ occupations }) => occupations)))
    titles.set(code, await catalogue?.occupationTitle(code));

  const entries = shown.map(({ id, title, occupations, sector, synthetic, retired }) => ({
    id,
    title,
    occupations: occupations.map((code) => ({
      code,
      title: titles.get(code) ?? builtInTitle(code),
      group: withTitle(groupOf(code), OCCUPATION_GROUPS),
    })),
    sector: sector ? withTitle(sector, SECTORS) : null,
    synthetic,
    retired,
    ...figuresOf(rated.get(id)),
  }));
  return { total: tasks.size, entries, credit: ONET_CREDIT };
}

const withTitle = (code: string, titles: ReadonlyMap<string, string>): z.output<typeof titled> => ({
  code,
  title: titles.get(code) ?? code,
});

const asListed = ({ id, occupation, sector }: RatedTask): ListedTask => ({
  id,
  title: id,
  occupations: occupation ? [occupation] : [],
  sector: sector ?? null,
  synthetic: false,
  retired: false,
});

const matches = (task: ListedTask, { occupation, sector }: Filter): boolean =>
  (occupation === undefined || task.occupations.some((code) => code.startsWith(occupation))) &&
  (sector === undefined || task.sector === sector);

type Figures = Pick<z.output<typeof entrySchema>, 'n' | 'meanScore' | 'expectedScore' | 'interval' | 'difficulty'>;

function figuresOf(task: RatedTask | undefined): Figures {
  const counts = { n: task?.n ?? 0, meanScore: task?.meanScore ?? null };
  if (!task?.estimate) return { ...counts, expectedScore: null, interval: null, difficulty: null };
  const { mu, sigma, difficulty } = task.estimate;
  return { ...counts, expectedScore: mu, interval: [mu - Z_95 * sigma, mu + Z_95 * sigma], difficulty };
}
