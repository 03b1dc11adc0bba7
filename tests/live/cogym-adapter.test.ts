import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { readJson } from '../support/gym.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

/* Co-Gym's real classes are in tests/system/cogym-agents.test.ts. */

const STUCK = `import json, os, time
class Stuck:
    def start(self, name, **given):
        self.name, self.given, self.has_asked = name, given, False
    def get_action(self, observation, chat_history):
        while self.has_asked:
            try:
                time.sleep(600)
            except Exception:
                pass
        self.has_asked = True
        return "EDITOR_UPDATE(text=Mine)"
    def end(self, result_dir):
        info = {"lm": "own-model", "token_usage": {"prompt_tokens": 7, "completion_tokens": 2}, **self.given}
        with open(os.path.join(result_dir, self.name, "info.json"), "w") as file:
            json.dump(info, file)
`;
const FINISHER = `export default () => ({
  async play({ notifications, submit }) {
    for await (const { view } of notifications) if (view.shared.travel_plan_editor) await submit({ type: 'finish' });
  },
});`;

it('starts an agent as Co-Gym does, and keeps its model and tokens though the session ends as it thinks', async () => {
  const out = scratchPath('run');
  const command = `python3 -B examples/cogym_adapter.py ${scratchFile('stuck.py', STUCK)}:Stuck`;
  const team = ['--agent-cmd', command, '--user', scratchFile('user.mjs', FINISHER)];
  await cliJson(['simulate', 'travel-planning', '--range', '0:1', '--out', out, ...team]);

  const info = readJson(join(out, 'results/env_travel_planning_0/agent/info.json'));
  expect(info).toMatchObject({ label: 'stuck.py:Stuck', lm: 'own-model', token_usage: { prompt_tokens: 7 } });
  expect(info.action_space.slice(-3).map(({ pattern }) => pattern)).toEqual([
    '^FINISH\\(\\)$',
    '^SEND_TEAMMATE_MESSAGE\\(message=(.*)\\)$',
    '^WAIT_TEAMMATE_CONTINUE\\(\\)$',
  ]);
  expect(info.example_question).toMatch(/from Ashby to Brill/);
  expect(info.example_trajectory).toContainEqual(['', 'RESTAURANT_SEARCH(city=Brill)', {}]);
});
