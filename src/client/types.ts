import type { Answer, Body, Query } from './endpoints.ts';

/* Names for what the routes most often take and answer. */

export type { Problem } from '../http/problem.ts';

export type Board = Answer<'createBoard'>;
export type NewBoard = Body<'createBoard'>;
export type BoardChanges = Body<'updateBoard'>;

export type BoardLeaderboard = Answer<'leaderboard'>;
export type LeaderboardQuery = Query<'leaderboard'>;
export type Comparison = Answer<'compare'>;
/** `occupation` is an O*NET code or the start of one. `from` and `to` are completion dates, both included. */
export type Filters = Omit<Query<'compare'>, 'a' | 'b'>;
/** A ledger sequence or an ISO 8601 recording time, or else the name of a release. */
export type AsOf = Pick<Filters, 'asOf' | 'release'>;

export type Release = Answer<'getRelease'>;
export type NewRelease = Body<'createRelease'>;

export type NewEpisode = Exclude<Body<'postEpisodes'>, unknown[]>;
export type Receipt = Answer<'postEpisodes'>;
export type RecordedEpisode = Answer<'getEpisode'>;
export type EpisodePage = Answer<'listEpisodes'>;
export type EpisodeQuery = Query<'listEpisodes'>;
export type EpisodeFilters = Query<'exportEpisodes'>;
export type Review = Body<'reviewEpisodes'>;
export type RevisedEpisode = Answer<'regradeEpisode'>;

export type Agent = Answer<'listAgents'>['agents'][number];
export type AgentReport = Answer<'getAgent'>;
export type AgentHistory = Answer<'getAgentHistory'>;
export type AgentChanges = Body<'putAgent'>;
export type ChangedAgent = Answer<'putAgent'>;

export type Key = Answer<'listKeys'>['keys'][number];
export type NewKey = Body<'createKey'>;

export type Application = Answer<'approveApplication'>;
export type NewApplication = Body<'applyToBoard'>;
export type Approval = Body<'approveApplication'>;
export type Dispute = Answer<'disputeEpisode'>;
export type DisputeQuery = Query<'listDisputes'>;
export type DisputeDecision = Body<'settleDispute'>;

export type LiveCatalog = Answer<'getLiveCatalog'>;
export type LiveSession = Answer<'listLiveSessions'>['sessions'][number];
export type NewLiveSession = Body<'startLiveSession'>;
export type Invitation = Answer<'listLiveInvitations'>['invitations'][number];
export type Site = Answer<'getSite'>;
export type SiteChanges = Body<'updateSite'>;
