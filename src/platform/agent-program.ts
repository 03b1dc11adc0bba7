import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Program } from '../gym/members/line-agent.ts';

const LONGEST_LINE = 2 ** 20;
/** For saving its notes, once it has been told of the end. */
const GRACE_MS = 3000;

/** Runs a shell command that the operator typed, with the operator's rights. Its standard error is ours. */
export function launchProgram(command: string): Program {
  // In its own process group, so that stopping the shell stops what it started.
  const child = spawn(command, { shell: true, detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
  // Writing to a dead program fails, and is reported by `read`.
  child.stdin.on('error', () => {});
  const exited = new Promise((resolve) =>
    child.once('exit', (code, signal) => resolve(code ?? signal)).once('error', resolve),
  );
  const chunks: AsyncIterator<string> = child.stdout.setEncoding('utf8')[Symbol.asyncIterator]();
  let unread = '';

  async function read(): Promise<string> {
    while (!unread.includes('\n')) {
      if (unread.length > LONGEST_LINE) throw new RangeError("The agent's program printed a line of over 1 MB.");
      const { done, value } = await chunks.next();
      if (done) throw new Error(`The agent's program ended early, with status ${await exited}.`);
      unread = (unread + value).trimStart();
    }
    const line = unread.slice(0, unread.indexOf('\n'));
    unread = unread.slice(line.length).trimStart();
    return line.trimEnd();
  }

  return {
    write: (line) => void child.stdin.write(`${line}\n`),
    read,
    async close() {
      child.stdin.end();
      const isRunning = await Promise.race([exited.then(() => false), pause(GRACE_MS, true, { ref: false })]);
      if (isRunning) process.kill(-(child.pid as number), 'SIGKILL');
    },
  };
}

/** What a command's agent is called, if it is given no name: its last script or class, or else its program. */
export function programName(command: string): string {
  const words = command
    .trim()
    .split(/\s+/)
    .map((word) => basename(word));
  return words.findLast((word) => /^[\w.-]+(\.(py|[cm]?[jt]s|sh|rb|jar)|:[A-Za-z_]\w*)$/.test(word)) ?? words[0];
}
