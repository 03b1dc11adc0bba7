// An agent for riddles.mjs, as a module. Run as a program, it speaks JSON lines.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';

function nextAction({ chat, shared }) {
  const told = chat.find(({ text }) => text.startsWith('It is '));
  if (!told) return chat.length === 1 ? { type: 'message', text: 'Which word?' } : { type: 'wait' };
  return shared.answer ? { type: 'finish' } : { type: 'task', name: 'EDITOR_UPDATE', args: { text: told.text } };
}

export default function agent() {
  return {
    async play({ notifications, submit }) {
      for await (const { view } of notifications) await submit(nextAction(view));
    },
  };
}

// With STALL, it makes that file once it knows the word, and goes on when the file says "go".
// With CRASH, it exits once it has written the word.
if (process.argv[1]?.endsWith('riddle-agent.mjs')) {
  const { STALL, CRASH } = process.env;
  for await (const line of createInterface({ input: process.stdin })) {
    const { view } = JSON.parse(line);
    const action = view && nextAction(view);
    if (CRASH && action?.type === 'finish') process.exit(1);
    if (STALL && action?.type === 'task') {
      if (!existsSync(STALL)) writeFileSync(STALL, 'wait');
      while (readFileSync(STALL, 'utf8') !== 'go') await pause(20);
    }
    if (action) console.log(JSON.stringify({ action }));
  }
}
