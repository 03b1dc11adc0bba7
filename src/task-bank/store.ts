import type { TaskTags } from '../board/task-catalogue.ts';
import type { TaskRubric } from './rubric.ts';
import type { TaskContent, TaskSummary } from './task.ts';

export interface StoredVersion {
  version: number;
  createdAt: string;
  content: TaskContent;
  rubric: TaskRubric | null;
}

export interface StoredTask extends StoredVersion {
  newest: number;
  retired: boolean;
  published: boolean;
}

export interface TaskStore {
  list(): Promise<TaskSummary[]>;
  tagsOf(ids: string[]): Promise<Map<string, TaskTags>>;
  /** The newest version unless one is named. */
  find(id: string, version?: number): Promise<StoredTask | undefined>;
  /** Oldest first. */
  versions(id: string): Promise<Pick<StoredVersion, 'version' | 'createdAt'>[]>;
  /**
   * Saves what `decide` makes of the version as it is found, with no other change to the task in between.
   * That is the same version with another rubric, or the next one. `decide` may be run again.
   */
  change<Next extends StoredVersion>(
    id: string,
    version: number | undefined,
    decide: (found: StoredTask | undefined) => Next,
  ): Promise<Next>;
  setRetired(id: string, retired: boolean): Promise<void>;
  setPublished(id: string, published: boolean): Promise<void>;
}
