const KB = 1024;
const MB = 1024 * KB;

/** Input past one of these is refused. docs/reference/limits.md states them to users, and a test keeps the two alike. */
export const LIMITS = {
  bodyBytes: 10 * MB,
  /** For requests with no key, or with a worker's or a seat's token, which is easier to obtain. */
  tokenBodyBytes: 2 * MB,
  tokenBodyDepth: 32,
  batchEpisodes: 10_000,
  idLength: 200,
  textLength: 2_000,
  metadataDepth: 8,
  metadataBytes: 16 * KB,
  agentsPerBoard: 2_000,
  agentsPerVendor: 200,
  pendingPerVendor: 100_000,
  applicationsPerHour: 5,
  pendingApplications: 200,
  openDisputesPerVendor: 100,
  keyReplacementsPerDay: 20,
  pageSize: 10_000,
  pairedAgents: 200,
  costlyReadsPerMinute: 120,
  queuedRefits: 32,
  fileBytes: 256 * MB,
  fileKeys: 1_000,
} as const;
