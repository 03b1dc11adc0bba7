import type { WorkerClient } from '../../../../src/client/worker-client.ts';
import type { Journey } from '../../../../src/study/participation/journey.ts';

export interface StepProps<Kind extends Journey['step']['kind']> {
  step: Extract<Journey['step'], { kind: Kind }>;
  journey: Journey;
  api: WorkerClient;
  /** What the keys of this worker's unsent work start with. */
  keptAs: string;
  /** Shows the step that a request returns. Resolves to an empty status message, for `useAction`. */
  follow(request: Promise<Journey>): Promise<string>;
}

/** What the keys of the unsent work on one task start with. */
export const taskKey = ({ keptAs, step }: StepProps<'task'>): string => `${keptAs}task ${step.position} `;
