import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { modelServer, readJson, readLines } from '../support/gym.ts';
import { cogymFolder } from '../support/prerequisites.ts';
import { scratchPath } from '../support/scratch.ts';

const PLAN = 'Day 1:\nAccommodation: Old ferry house, Brinmoor';
const SEND = 'SEND_TEAMMATE_MESSAGE';
const isOffered = (prompt, action) => prompt.includes(`^${action}`);

/** A model that goes by its prompt alone, and takes no action that the prompt does not offer. */
function reply({ prompt }) {
  const step = [
    [
      prompt.includes('simulated_user') && !prompt.includes('(You): What is your budget?'),
      SEND,
      'message=What is your budget?',
    ],
    [!prompt.includes('Old ferry house | 240'), 'ACCOMMODATION_SEARCH', 'city=Brinmoor'],
    [prompt.includes('"travel_plan_editor": ""'), 'EDITOR_UPDATE', `text=${PLAN}`],
    [true, 'FINISH', ''],
  ].find(([isDue]) => isDue);
  const [, action, args] = step;
  if (isOffered(prompt, 'ADD_NOTE')) return { text: 'Action: ADD_NOTE(note_id=city, note=Brinmoor)' };
  if (prompt.includes('Plan: 1. Send a message/')) return { text: `Plan: ${action === SEND ? 1 : 2}` };
  if (prompt.includes('\\nMessage:...')) return { text: 'Message: What is your budget?' };
  return { text: `Action: ${isOffered(prompt, action) ? `${action}(${args})` : 'FINISH()'}` };
}

async function simulate(options, ...flags) {
  const [server, out] = [await modelServer(reply), scratchPath('run')];
  const command = `python3 -B examples/cogym_adapter.py tests/support/cogym_agents.py:make '${JSON.stringify(options)}'`;
  const { sessions } = await cliJson(
    ['simulate', 'travel-planning', '--range', '0:1', '--out', out, '--agent-cmd', command, ...flags],
    { env: { ...server.env, COGYM: cogymFolder } },
  );
  const folder = join(out, 'results/env_travel_planning_0');
  expect(sessions).toMatchObject([{ status: 'scored', ending: 'finished' }]);
  expect(readJson(join(folder, 'task_performance.json')).outcome).toBe(PLAN);
  return { out, folder, prompts: server.asked.map(({ prompt }) => prompt) };
}

describe.skipIf(!cogymFolder)("Co-Gym's own agents, through the adapter", () => {
  const collaborative = { add_task_demo: false, enhance_user_control: false };

  it('the one-stage agent asks, is answered, and leaves its model and tokens', async () => {
    const { out, folder, prompts } = await simulate({ kind: 'basic_collaborative_agent', ...collaborative });
    expect(prompts.at(-1)).toContain('simulated_user: We can spend $1,000.');
    expect(isOffered(prompts.at(-1), 'WAIT_TEAMMATE_CONTINUE')).toBe(true);
    expect(prompts.join()).not.toContain('city=Brill');
    expect(readJson(join(folder, 'agent/info.json'))).toMatchObject({
      lm: 'scripted',
      token_usage: { prompt_tokens: 10 * prompts.length, completion_tokens: 5 * prompts.length },
    });
    expect(readJson(join(folder, 'agent/scratchpad.json'))).toEqual({ city: 'Brinmoor' });
    expect(readLines(join(folder, 'agent/llm_call_history.jsonl'))).toHaveLength(prompts.length);
    expect(await cliJson(['evaluate', out, '--out', scratchPath('report')])).toMatchObject([{ sessions: 1 }]);
  });

  it('the planning agent tells collaboration from task actions, and sees the example', async () => {
    const kind = 'collaborative_agent_with_situational_planning';
    const { prompts } = await simulate({ kind, ...collaborative, add_plan_next_step_demo: true, add_task_demo: true });
    const acting = prompts.findLast((prompt) => isOffered(prompt, 'EDITOR_UPDATE'));
    expect(acting).toContain('simulated_user: We can spend $1,000.');
    expect(acting).toContain('Action: ACCOMMODATION_SEARCH(city=Brill)\n');
    expect([isOffered(acting, SEND), isOffered(acting, 'WAIT_TEAMMATE_CONTINUE')]).toEqual([false, false]);
  });

  it('the autonomous agent is offered no teammate', async () => {
    const { prompts } = await simulate({ kind: 'auto_agent', add_task_demo: false }, '--user', 'none');
    expect(prompts.join()).not.toContain(SEND);
  });
});
