import { parse as splitWords } from 'shell-quote';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { checked } from '../../files/parse-json.ts';
import { readTextFile } from '../../files/text-file.ts';
import type { AgentKind } from '../members/agent-kinds.ts';
import type { MemberPlan } from './team-plan.ts';

const AGENT_MODULES: Record<string, AgentKind> = {
  'demo_agent.auto_agent.agent': 'autonomous',
  'demo_agent.basic_collaborative_agent.agent': 'collaborative',
  'demo_agent.collaborative_agent_with_situational_planning.agent': 'situational-planning',
};

const teamSchema = z.object({
  team_member: z
    .array(z.object({ name: z.string(), type: z.string(), start_node_base_command: z.string().default('') }))
    .min(1),
});

type Entry = z.infer<typeof teamSchema>['team_member'][number];

/** Reads a Co-Gym team file. Its commands are only split into words, and never run. */
export function readTeamFile(path: string, note: (text: string) => void): MemberPlan[] {
  const text = readTextFile(path);
  let toml: unknown;
  try {
    toml = parseToml(text);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
  return checked(teamSchema, toml, path).team_member.map((entry) =>
    planOf(entry, `${path}, member ${entry.name}`, note),
  );
}

function planOf(
  { name, type, start_node_base_command: command }: Entry,
  place: string,
  note: (text: string) => void,
): MemberPlan {
  const words = wordsOf(command, place);
  const has = (flag: string): boolean => words.includes(flag);

  if (type === 'simulated_user') {
    const persona = has('--randomize-persona')
      ? 'random'
      : { proactiveFeedback: has('--proactive-feedback'), proactiveAction: has('--proactive-action') };
    return { name, kind: 'user', persona };
  }
  if (type !== 'agent')
    throw new Error(`${place}: only the types agent and simulated_user can be simulated, not ${type}.`);

  const module = words.find((word) => Object.hasOwn(AGENT_MODULES, word));
  if (!module)
    throw new Error(
      `${place}: the command names none of Co-Gym's three agents. To run your own, use --agent ./module.js.`,
    );
  if (has('--prompt-path')) note(`${place}: --prompt-path is ignored, since the agents have prompts of their own.`);
  return {
    name,
    kind: 'agent',
    agent: AGENT_MODULES[module],
    model: has('--model-name') ? fromLiteLlm(words[words.indexOf('--model-name') + 1] ?? '') : undefined,
    showExample: has('--add-task-demo'),
    userControl: has('--enhance-user-control'),
  };
}

function wordsOf(command: string, place: string): string[] {
  try {
    return splitWords(command, (variable) => `$${variable}`)
      .filter((word) => typeof word === 'string')
      .flatMap((word) => /^(--[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? word);
  } catch (error) {
    throw new Error(`${place}: the command cannot be split into words. ${(error as Error).message}`);
  }
}

function fromLiteLlm(name: string): string {
  if (!name.includes('/')) return `${name.startsWith('claude') ? 'anthropic' : 'openai'}/${name}`;
  return /^(openai|anthropic)\//.test(name) ? name : name.replace(/^[^/]+/, 'compatible');
}
