const MB = 2 ** 20;

/** docs/reference/live.md states these to users. The runtime's own limits on messages and actions hold too. */
export const LIVE_LIMITS = {
  /** For a person, whose saves count, and for their agent. */
  steps: 2_000,
  simulatedSteps: 100,
  logBytes: 64 * MB,
  actionsPerSecond: 20,
  actionsAtOnce: 100,
  streamsPerSeat: 8,
  /** Earlier drafts that are scored for the utility per round. With more, the episode has none. */
  draftsJudged: 50,
  /** The same for a folder that is marked by its rubric. With the last folder, two judges give 30 verdicts at most. */
  foldersJudged: 14,
  files: 10,
  fileBytes: 50 * MB,
  requestLength: 20_000,
} as const;

/** Sessions in play on one server, those of them with a hosted agent, and tokens for one. The operator can change them. */
export const LIVE_DEFAULTS = { sessions: 250, sandboxes: 8, tokens: 2_000_000 } as const;
