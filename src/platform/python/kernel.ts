import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { CellResult, Kernel } from '../../gym/runtime/sandbox.ts';
import type { KernelLimits } from './limits.ts';

/** After its own timer, for a cell that is stuck where Python cannot interrupt it. */
const GRACE_MS = 3000;

const TABLE_AND_ERROR_LENGTH = 80_000;

export interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  env: Record<string, string | undefined>;
}

const resultSchema = z.object({
  output: z.string(),
  plots: z.array(z.base64()),
  table: z.object({ rows: z.array(z.array(z.string())), shape: z.array(z.int()), lines: z.int() }).optional(),
});

/** Starts Python for the first cell, and again after a cell that ended it. The cells' code is not trusted. */
export function processKernel({ command, args, cwd, env }: Launch, limits: KernelLimits): Kernel {
  const inTurn = pLimit(1);
  // JSON may take six characters for a byte, and base64 four for three.
  const longestReply = 6 * (limits.outputBytes + TABLE_AND_ERROR_LENGTH) + 2 * limits.plots * limits.plotBytes;
  let running: { python: ChildProcess; exited: Promise<unknown> } | undefined;
  let isClosed = false;

  function start(): NonNullable<typeof running> {
    // In its own process group, so that Ctrl-C reaches only us, and stopping it stops its children.
    const python = spawn(command, args, { cwd, env, detached: true, stdio: ['pipe', 'ignore', 'ignore', 'pipe'] });
    // Writing to a dead process fails, and is reported through `exited`.
    python.stdin?.on('error', () => {});
    const exited = new Promise((resolve) => python.once('exit', resolve).once('error', resolve));
    return { python, exited };
  }

  async function stop(): Promise<void> {
    const { python, exited } = running ?? {};
    running = undefined;
    if (python?.pid && python.exitCode === null && python.signalCode === null) process.kill(-python.pid, 'SIGKILL');
    await exited;
  }

  async function run(code: string): Promise<CellResult> {
    if (isClosed) throw new Error('The notebook is closed.');
    running ??= start();
    const { python, exited } = running;
    const replies = (python.stdio[3] as Readable).setEncoding('utf8');
    let timer: NodeJS.Timeout | undefined;
    try {
      const reply = await new Promise<string>((resolve, reject) => {
        let text = '';
        replies.on('data', (chunk: string) => {
          text += chunk;
          if (text.length > longestReply) reject(new Error('sent too much'));
          else if (chunk.endsWith('\n')) resolve(text);
        });
        timer = setTimeout(
          () => reject(new Error(`ran for over ${limits.cellSeconds} s`)),
          limits.cellSeconds * 1000 + GRACE_MS,
        );
        void exited.then(() => reject(new Error('ended')));
        python.stdin?.write(`${JSON.stringify(code)}\n`);
      });
      return resultSchema.parse(JSON.parse(reply));
    } catch (error) {
      await stop();
      const cause = (error as Error).name === 'Error' ? (error as Error).message : 'gave a broken reply';
      return { output: `Python ${cause}, and will be restarted. All variables are lost.\n`, plots: [] };
    } finally {
      clearTimeout(timer);
      replies.removeAllListeners('data');
    }
  }

  return {
    run: (code) => inTurn(run, code),
    close() {
      isClosed = true;
      return stop();
    },
  };
}
