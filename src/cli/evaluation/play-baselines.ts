import { join } from 'node:path';
import { systemClock } from '../../gym/runtime/clock.ts';
import type { Baselines } from '../../gym/runtime/environment.ts';
import type { MemberFactory } from '../../gym/runtime/member.ts';
import { claimRunFolder, hashOfCases } from '../../gym/simulation/run-folder.ts';
import { selectCases } from '../../gym/simulation/selection.ts';
import { simulate } from '../../gym/simulation/simulate.ts';
import { builtInMember, type MemberPlan } from '../../gym/simulation/team-plan.ts';
import { loadEnvironment } from '../../platform/environments.ts';
import { seededRandom } from '../../rating/random.ts';

const RULES = { maxSteps: 100, turnTaking: false, deadlineMs: 60_000, idleMs: 1000 };

const user = {
  name: 'simulated_user',
  kind: 'user',
  persona: { proactiveFeedback: false, proactiveAction: false },
} as const;

const TEAMS = {
  collaborative: [{ name: 'agent', kind: 'agent', agent: 'collaborative' }, user],
  'one-shot': [{ name: 'agent', kind: 'agent', agent: 'autonomous' }, user],
  alone: [{ name: 'agent', kind: 'agent', agent: 'autonomous' }],
} satisfies Record<string, MemberPlan[]>;

/** The same agent, not told that it has a user: it hands in its first draft. */
const unaware =
  (create: MemberFactory): MemberFactory =>
  (context) => {
    const member = create(context);
    return {
      play(seat) {
        const team = seat.briefing.team.filter(({ kind }) => kind === 'agent');
        return member.play({ ...seat, briefing: { ...seat.briefing, team } });
      },
    };
  };

/** Plays the rule-based teams on the sample trips, or finds that they have been played. Gives their folders. */
export async function playBaselines(folder: string): Promise<string[]> {
  const environment = await loadEnvironment('travel-planning', { rules: 'standard' });
  const baselines = environment.baselines as Required<Baselines>;
  const conditions = {
    task: environment.name,
    taskVersion: environment.version,
    cases: hashOfCases(environment),
    rules: 'standard',
  };

  for (const [name, plans] of Object.entries(TEAMS)) {
    const out = join(folder, name);
    claimRunFolder(out, { ...conditions, team: plans });
    const agent = name === 'one-shot' ? unaware(baselines.agent) : baselines.agent;
    const team = plans.map((plan) => builtInMember(plan, { ...baselines, agent }));
    await simulate(
      {
        environment,
        team,
        rules: RULES,
        models: new Map(),
        seed: 0,
        seededRandom,
        clock: systemClock,
        out,
        format: 'compact',
      },
      selectCases(environment, {}),
      { concurrency: 1 },
    );
  }
  return Object.keys(TEAMS).map((name) => join(folder, name));
}
