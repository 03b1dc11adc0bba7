// An ACP agent for tests. It runs the last "$ COMMAND" of each prompt, and says what that printed. ~/heard has its prompts.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, methods, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';

const OPTIONS = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
];
let turn = new AbortController();

async function takeTurn({ params: { sessionId, prompt }, client }) {
  const tell = (update) => client.notify(methods.client.session.update, { sessionId, update });
  turn = new AbortController();
  appendFileSync(`${process.env.HOME}/heard`, `${prompt[0].text}\n`);
  const command = [...prompt[0].text.matchAll(/^\$ (.*)$/gm)].at(-1)?.[1];
  let text = 'Ready.';
  if (command) {
    const toolCall = { toolCallId: randomUUID(), title: 'Run a command', rawInput: { command } };
    await tell({ sessionUpdate: 'tool_call', ...toolCall });
    const permission = { sessionId, toolCall, options: OPTIONS };
    const { outcome } = await client.request(methods.client.session.requestPermission, permission);
    const isAllowed = outcome.optionId === 'allow';
    const run = (resolve) => exec(`exec 2>&1; ${command}`, { signal: turn.signal }, (_, output) => resolve(output));
    text = isAllowed ? `Done. ${await new Promise(run)}` : 'Not allowed.';
    if (turn.signal.aborted) return { stopReason: 'cancelled' };
    await tell({ sessionUpdate: 'tool_call_update', ...toolCall, status: isAllowed ? 'completed' : 'failed' });
  }
  await tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  return { stopReason: 'end_turn' };
}

agent()
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'obedient', version: '4.5.6' },
  }))
  .onRequest(methods.agent.session.new, () => ({ sessionId: 'only' }))
  .onRequest(methods.agent.session.prompt, takeTurn)
  .onNotification(methods.agent.session.cancel, () => turn.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
