export { CollabSkill } from './board/leaderboard/collab-skill.ts';
export { type LeaderboardOptions, type RankOptions, rank } from './board/leaderboard/rank.ts';
export type { RatedEpisode as Episode } from './board/leaderboard/rated-episode.ts';
export type { Leaderboard, LeaderboardEntry } from './board/leaderboard/schema.ts';
