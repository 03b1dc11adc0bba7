import type { Insertable } from 'kysely';
import type { Collection, Items, Records, StudyStore } from '../src/study/studies/store.ts';
import type { Database, Queries } from './database.ts';
import { dueIds } from './due.ts';
import type { Tables } from './tables/index.ts';

const TABLES = {
  studies: 'studies',
  participants: 'study_participants',
  assignments: 'study_assignments',
  submissions: 'study_submissions',
} as const;
const COLUMNS = { study: 'study', participant: 'participant', tokenHash: 'token_hash' } as const;
/** Their assignments take a few milliseconds to read, at most. */
const WORKERS_PER_PAGE = 50;

export function sqlStudyStore(database: Database): StudyStore {
  const { studies, participants, assignments, submissions, countAssignments } = recordsIn(database.read);
  return {
    studies,
    participants,
    assignments,
    submissions,
    countAssignments,
    assignedEpisodes: (study) => assignedEpisodes(database, study),
    allStudies: async () => parsed(await database.read.selectFrom('studies').select('record').orderBy('id').execute()),
    due: (name, now) => dueIds(database.read, TABLES[name], now),
    write: (study, work) => database.write(`study ${study}`, (db) => work(recordsIn(db))),
    scrub: () => database.scrub(),
  };
}

async function* assignedEpisodes(
  { read, listOf }: Database,
  study: string,
): ReturnType<StudyStore['assignedEpisodes']> {
  const participants = await read.selectFrom('study_participants').select('id').where('study', '=', study).execute();
  for (let from = 0; from < participants.length; from += WORKERS_PER_PAGE) {
    const ids = participants.slice(from, from + WORKERS_PER_PAGE).map(({ id }) => id);
    yield await read
      .selectFrom('study_assignments')
      .select(['agent', 'participant as worker', 'task'])
      .where('participant', 'in', listOf(ids))
      .where('counts', '=', 1)
      .execute();
  }
}

const parsed = <Item>(rows: { record: string }[]): Item[] => rows.map(({ record }) => JSON.parse(record));

function recordsIn(db: Queries): Records {
  return {
    studies: collection(db, 'studies', ({ tokenHash }) => ({ token_hash: tokenHash })),
    participants: collection(db, 'participants', ({ study, tokenHash, dueAt }) => ({
      study,
      token_hash: tokenHash,
      due_at: dueAt,
    })),
    assignments: collection(db, 'assignments', ({ study, participant, agent, task, state, isVoid }) => ({
      study,
      participant,
      agent,
      task,
      counts: Number(!isVoid && (state === 'open' || state === 'submitted')),
    })),
    submissions: collection(db, 'submissions', ({ study, participant, dueAt }) => ({
      study,
      participant,
      due_at: dueAt,
    })),
    async countAssignments(study) {
      const counting = db.selectFrom('study_assignments').select(db.fn.countAll().as('count'));
      return Number((await counting.where('study', '=', study).executeTakeFirstOrThrow()).count);
    },
    async addEnrolment(mark) {
      const insert = db.insertInto('study_enrolments').values({ mark });
      const added = await insert
        .onConflict((conflict) => conflict.doNothing())
        .returning('mark')
        .execute();
      return added.length > 0;
    },
  };
}

function collection<Name extends keyof Items>(
  db: Queries,
  name: Name,
  lookUpsOf: (item: Items[Name]) => Omit<Tables[(typeof TABLES)[Name]], 'id' | 'record'>,
): Collection<Items[Name]> {
  const table: (typeof TABLES)[keyof Items] = TABLES[name];
  const select = async (column: string, value: string): Promise<Items[Name][]> =>
    parsed(
      await db.selectFrom(table).select('record').where(db.dynamic.ref(column), '=', value).orderBy('id').execute(),
    );
  return {
    get: async (id) => (await select('id', id))[0],
    where: (field, value) => select(COLUMNS[field], value),
    async save(item) {
      const row = { id: item.id, ...lookUpsOf(item), record: JSON.stringify(item) } as Insertable<Tables[typeof table]>;
      const insert = db.insertInto(table).values(row);
      await insert.onConflict((conflict) => conflict.column('id').doUpdateSet(row)).execute();
    },
    async delete(id) {
      await db.deleteFrom(table).where('id', '=', id).execute();
    },
  };
}
