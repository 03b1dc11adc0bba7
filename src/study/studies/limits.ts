export const MB = 2 ** 20;

/** Input past one of these is refused. docs/reference/studies.md states them to users. */
export const STUDY_LIMITS = {
  agents: 20,
  tasks: 5_000,
  quota: 20,
  participants: 2_000,
  invitationsAtOnce: 1_000,
  questions: 100,
  textLength: 50_000,
  studyFileMegabytes: 2,
  skipsPerWorker: 10,
  fileMegabytes: 100,
  filesPerTask: 20,
  megabytesPerTask: 500,
} as const;
