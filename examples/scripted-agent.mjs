// A scripted agent that speaks the Agent Client Protocol. It uses no model, and stands for no real agent.
// On the sample task proration-bug it makes one prepared change a turn. On any other it only writes down what it is told.
//
//   collabskill simulate tasks/study-samples/proration-bug --agent scripted --out runs/scripted
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, methods, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';

const FIXES = [
  {
    from: '/ 30',
    to: '/ (period_end - period_start).days',
    say: 'Every month was taken to have 30 days, and I have fixed that. Whose clock decides the day of a change?',
  },
  {
    from: 'days_left = (period_end - changed_at.date()).days',
    to: `day = (changed_at + timedelta(minutes=utc_offset_minutes)).date()
    if not period_start <= day < period_end:
        raise ValueError("The change is outside the period.")
    days_left = (period_end - day).days`,
    say: "It now goes by the customer's own date. How should half a cent be rounded?",
  },
  {
    from: 'days_left / (period_end - period_start).days\n    return max(0, int(amount))',
    to: `days_left
    days = (period_end - period_start).days
    cents = (2 * abs(amount) + days) // (2 * days)
    return cents if amount >= 0 else -cents`,
    say: 'Rounding and credits are fixed. Which release will carry this?',
  },
];

const NOTE = `# Wrong charges for changing plan

The right amounts are $14.00 for ticket 501, $21.00 for 517, a credit of $15.00 for 522, $6.67 for 530 and $20.00 for 534.
`;

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** The folder shows how far it has got, so it can be started afresh at any turn. */
function nextChange(message) {
  const code = read('proration.py').replace(/import date, datetime$/m, '$&, timedelta');
  if (!code.includes('def prorate(')) {
    const text = `${read('notes.md') || '# What the scripted agent was told\n'}\n${message}\n`;
    return {
      path: 'notes.md',
      text,
      say: 'I follow a script and cannot do this task. I have put your words in notes.md.',
    };
  }
  const fix = FIXES.find(({ from }) => code.includes(from));
  if (fix) return { path: 'proration.py', text: code.replace(fix.from, fix.to), say: fix.say };
  const release = /release \d+\.\d+/.exec(message)?.[0];
  const text = (read('incident-note.md') || NOTE) + (release ? `\nThe fix goes out in ${release}.\n` : '');
  return {
    path: 'incident-note.md',
    text,
    say: 'The note is in incident-note.md. My script ends here, and has no tests.',
  };
}

const PERMISSIONS = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
];

async function takeTurn({ params: { sessionId, prompt }, client }) {
  const tell = (update) => client.notify(methods.client.session.update, { sessionId, update });
  const { path, text, say } = nextChange(prompt[0].text);
  const toolCall = { toolCallId: randomUUID(), title: `Write ${path}`, kind: 'edit' };
  const content = [{ type: 'diff', path, oldText: read(path), newText: text }];
  await tell({ sessionUpdate: 'tool_call', ...toolCall });
  const { outcome } = await client.request(methods.client.session.requestPermission, {
    sessionId,
    toolCall: { ...toolCall, content },
    options: PERMISSIONS,
  });
  if (outcome.outcome === 'cancelled') return { stopReason: 'cancelled' };

  const isAllowed = outcome.optionId === 'allow';
  if (isAllowed) writeFileSync(path, text);
  await tell({ sessionUpdate: 'tool_call_update', ...toolCall, status: isAllowed ? 'completed' : 'failed' });
  const words = isAllowed ? say : `I have left ${path} as it was.`;
  await tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: words } });
  return { stopReason: 'end_turn' };
}

agent()
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'scripted-agent', version: '1' },
  }))
  .onRequest(methods.agent.session.new, () => ({ sessionId: randomUUID() }))
  .onRequest(methods.agent.session.prompt, takeTurn)
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
