import type { JobMessage, Jobs, OnProgress } from './file-jobs.worker.ts';
import type { PickedFiles } from './picked-files.ts';

const running = new Map<keyof Jobs, Worker>();

/** Runs a job in a worker of its own. It replaces an earlier run of the same job, whose promise never settles. */
export function runJob<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  onProgress?: OnProgress,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  running.get(job)?.terminate();
  const worker = new Worker(new URL('./file-jobs.worker.ts', import.meta.url), { type: 'module' });
  running.set(job, worker);
  return new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve, reject) => {
    worker.onerror = () =>
      reject(new Error('The reader of files did not start. Check your connection, and reload the page.'));
    worker.onmessage = ({ data }: MessageEvent<JobMessage>) => {
      if ('progress' in data) onProgress?.(...data.progress);
      else if ('error' in data) reject(new Error(data.error));
      else resolve(data.result as Awaited<ReturnType<Jobs[Job]>>);
    };
    worker.postMessage({ job, input });
  }).finally(() => worker.terminate());
}

/** A file loses its path on the way to a worker. */
export const withPaths = (files: File[]): PickedFiles =>
  files.map((file) => [file.webkitRelativePath || file.name, file]);
