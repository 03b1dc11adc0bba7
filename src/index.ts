export { CollabSkill } from './board/leaderboard/collab-skill.ts';
export { type LeaderboardOptions, type RankOptions, rank } from './board/leaderboard/rank.ts';
export type { RatedEpisode as Episode } from './board/leaderboard/rated-episode.ts';
export type { Leaderboard, LeaderboardEntry } from './board/leaderboard/schema.ts';
export { toAtif } from './transcripts/atif.ts';
export { countEffort, type TranscriptEffort } from './transcripts/effort.ts';
export { readEffort, readTranscript } from './transcripts/read-transcript.ts';
export type { TokenCounts, ToolCall, Transcript, TranscriptStep } from './transcripts/transcript.ts';
