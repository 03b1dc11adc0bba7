// An ACP agent for tests. Each argument is a shell command for one turn, whose output is that turn's message.
import { spawnSync } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { agent, methods, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';

const commands = process.argv.slice(2);

agent()
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'shell', version: '1.2.3' },
  }))
  .onRequest(methods.agent.session.new, () => ({ sessionId: 'only' }))
  .onRequest(methods.agent.session.prompt, async ({ params: { sessionId }, client }) => {
    const { stdout } = spawnSync('bash', ['-c', `exec 2>&1; ${commands.shift() ?? 'echo Done.'}`], {
      encoding: 'utf8',
    });
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: stdout } };
    await client.notify(methods.client.session.update, { sessionId, update });
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
