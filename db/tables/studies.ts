/** `record` is the whole item as JSON. The other columns repeat what it is looked up by. */
interface Row {
  id: string;
  record: string;
}

interface ScheduledRow extends Row {
  study: string;
  due_at: number | null;
}

export interface StudyTables {
  studies: Row & { token_hash: string | null };
  study_participants: ScheduledRow & { token_hash: string | null };
  /** It also has a `due_at`, which nothing reads or writes. */
  study_assignments: Row & { study: string; participant: string; agent: string; task: string; counts: number };
  study_submissions: ScheduledRow & { participant: string };
  study_enrolments: { mark: string };
}
