import pLimit from 'p-limit';
import { z } from 'zod';
import type { CellResult, Kernel } from '../../gym/runtime/kernel.ts';
import type { SandboxedProgram } from '../../gym/runtime/sandbox.ts';
import type { KernelLimits } from './limits.ts';

/** After its own timer, for a cell that is stuck where Python cannot interrupt it. */
const GRACE_MS = 3000;

const TABLE_AND_ERROR_LENGTH = 80_000;

const resultSchema = z.object({
  output: z.string(),
  plots: z.array(z.base64()),
  table: z.object({ rows: z.array(z.array(z.string())), shape: z.array(z.int()), lines: z.int() }).optional(),
});

/** Starts Python for the first cell, and again after a cell that ended it. The cells' code is not trusted. */
export function processKernel(start: () => SandboxedProgram, limits: KernelLimits): Kernel {
  const inTurn = pLimit(1);
  // JSON may take six characters for a byte, and base64 four for three.
  const longestReply = 6 * (limits.outputBytes + TABLE_AND_ERROR_LENGTH) + 2 * limits.plots * limits.plotBytes;
  let running: SandboxedProgram | undefined;
  let isClosed = false;

  async function stop(): Promise<void> {
    const python = running;
    running = undefined;
    await python?.stop();
  }

  async function run(code: string): Promise<CellResult> {
    if (isClosed) throw new Error('The notebook is closed.');
    running ??= start();
    const { stdin, stdout, stderr, exited } = running;
    const replies = stdout.setEncoding('utf8');
    stderr.resume();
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
        void exited.then(({ passed }) => reject(new Error(passed ? `was stopped because ${passed.reason}` : 'ended')));
        stdin.write(`${JSON.stringify(code)}\n`);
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
