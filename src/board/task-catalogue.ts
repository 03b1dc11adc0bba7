export interface TaskTags {
  occupation: string | null;
  sector: string | null;
}

/** What the public may know of a task. */
export interface ListedTask {
  id: string;
  title: string;
  occupations: string[];
  sector: string | null;
  synthetic: boolean;
  retired: boolean;
  /** The operator has made it public, with or without episodes. */
  published?: boolean;
}

/** The part of the task bank that boards read. */
export interface TaskCatalogue {
  /** The tags of those tasks in `ids` that are in the bank. */
  tagsOf(ids: string[]): Promise<Map<string, TaskTags>>;
  list(): Promise<ListedTask[]>;
  occupationTitle(code: string): Promise<string>;
  /** The codes of the occupations that a job title may mean, best first. */
  searchOccupations(text: string): Promise<string[]>;
}
