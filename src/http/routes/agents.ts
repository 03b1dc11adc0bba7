import { z } from 'zod';
import { sourceOf } from '../../board/access/caller.ts';
import { prose } from '../../board/episodes/fields.ts';
import { type AgentReport, agentReportSchema, answerAgent, briefAgent } from '../../board/leaderboard/answers/agent.ts';
import { agentHistorySchema, answerHistory, USUAL_EFFECTS } from '../../board/leaderboard/answers/history.ts';
import { describedAgentSchema } from '../../board/leaderboard/schema.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { profileChangesSchema } from '../../board/ledger/agents.ts';
import type { SiteDescription } from '../../site/schema.ts';
import { badgeSvg } from '../formats/badge.ts';
import { vendorMarks } from '../pages.ts';
import {
  agentParams,
  datesInOrder,
  filterQuery,
  flag,
  listOf,
  modelQuery,
  moment,
  momentQuery,
  pageSize,
} from '../query.ts';
import { BOARD, Created, route } from '../route.ts';

const changedAgentSchema = describedAgentSchema.extend({ sequence: z.int() }).meta({ id: 'ChangedAgent' });

async function changed(
  view: BoardView,
  id: string,
  write: Promise<number>,
): Promise<z.output<typeof changedAgentSchema>> {
  const sequence = await write;
  return { sequence, ...view.after(sequence).agent(id) };
}

/** A badge is embedded in other sites, so it must show its own caveats. */
function badgeOf(
  { settings }: BoardView,
  { rating, ranked, retired }: AgentReport,
  site: SiteDescription,
  release?: string,
): string {
  const scope = [
    settings.id !== 'main' && settings.id,
    settings.kind !== 'real' && settings.kind !== settings.id && settings.kind,
  ];
  const label = [site.name, ...scope].filter(Boolean).join(' ');
  const status = retired ? ', retired' : rating?.provisional ? ', provisional' : '';
  const caveat = [status, ...vendorMarks(rating ?? {})].join(', ');
  return badgeSvg(
    label,
    `${rating ? `#${rating.rank} of ${ranked}` : 'unranked'}${release ? ` in release ${release}` : ''}${caveat}`,
    rating && !caveat ? site.colors.light.accent : '#667085',
  );
}

export const agentRoutes = [
  route({
    name: 'getAgent',
    method: 'get',
    path: `${BOARD}/agents/{id}`,
    role: 'public',
    summary: "An agent's rank, how sure it is, and where it is strong",
    params: agentParams,
    description: 'A filter applies to its rank and neighbours. Its counts, places and effort are of the whole board.',
    query: z
      .strictObject({
        model: modelQuery,
        ...filterQuery,
        brief: flag.describe('Only what needs no refit.'),
        include: listOf(['pending']).describe(
          '`pending`, with a key, adds the entry it would have if its own pending episodes were accepted.',
        ),
      })
      .check(datesInOrder),
    returns: agentReportSchema,
    handle: ({ view, params, query: { brief, include, model, occupation, sector, from, to } }) =>
      answerAgent(view, params.id, { brief, include, model, filter: { occupation, sector, from, to } }),
  }),
  route({
    name: 'getAgentHistory',
    method: 'get',
    path: `${BOARD}/agents/{id}/history`,
    role: 'public',
    summary: "How an agent's rating moved, and why",
    params: agentParams,
    query: z.strictObject({
      since: moment.optional().describe("A sequence or a recording time. Default: the board's opening."),
      ...momentQuery,
      model: modelQuery,
      limit: pageSize(USUAL_EFFECTS).describe('How many effects to list.'),
    }),
    returns: agentHistorySchema,
    handle: ({ view, params, query }) => answerHistory(view, params.id, query),
  }),
  route({
    name: 'getAgentBadge',
    method: 'get',
    path: `${BOARD}/agents/{id}/badge.svg`,
    role: 'public',
    summary: "A badge with an agent's current rank, or its rank in a release",
    params: agentParams,
    // Image proxies add parameters of their own.
    query: z.object({ release: momentQuery.release.describe('Its rank in this release.') }),
    returns: 'image/svg+xml',
    showsSiteSettings: true,
    handle: async ({ view, params, query, siteSettings }) =>
      badgeOf(view, await briefAgent(view, params.id), await siteSettings.get(), query.release),
  }),
  route({
    name: 'listAgents',
    method: 'get',
    path: `${BOARD}/agents`,
    role: 'vendor',
    summary: 'The agents that this key may edit',
    returns: z.object({ agents: z.array(describedAgentSchema) }),
    handle: ({ view, caller }) => ({
      agents: view.agents().filter(({ vendor }) => caller.role !== 'vendor' || vendor === caller.vendor),
    }),
  }),
  route({
    name: 'putAgent',
    method: 'put',
    path: `${BOARD}/agents/{id}`,
    role: 'vendor',
    summary: 'Register, rename or describe an agent',
    description: 'A field left out keeps its value, and null clears it. A vendor edits only its own agents.',
    params: agentParams,
    body: profileChangesSchema,
    returns: changedAgentSchema,
    creates: true,
    async handle({ view, caller, keys, params: { id }, body }) {
      if (body.vendor && caller.role === 'operator') await keys.checkVendorSpelling(body.vendor);
      const isNew = !view.ledger.state.agents.get(id);
      const agent = await changed(view, id, view.ledger.describeAgent(sourceOf(caller), id, body));
      return isNew ? new Created(agent) : agent;
    },
  }),
  route({
    name: 'retireAgent',
    method: 'post',
    path: `${BOARD}/agents/{id}/retire`,
    role: 'operator',
    summary: 'Retire an agent',
    description: 'It takes no new episodes. It keeps its rank, episodes and page, marked with the date and reason.',
    params: agentParams,
    body: z.strictObject({ reason: prose }),
    returns: changedAgentSchema,
    handle: ({ view, params: { id }, body }) => changed(view, id, view.ledger.retireAgent(id, body.reason)),
  }),
  route({
    name: 'reinstateAgent',
    method: 'post',
    path: `${BOARD}/agents/{id}/reinstate`,
    role: 'operator',
    summary: 'Take back a retirement',
    params: agentParams,
    returns: changedAgentSchema,
    handle: ({ view, params: { id } }) => changed(view, id, view.ledger.reinstateAgent(id)),
  }),
];
