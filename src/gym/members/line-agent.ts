import { z } from 'zod';
import { messageOf, Outage } from '../../core/errors.ts';
import type { Member } from '../runtime/member.ts';
import { actionBasedOn } from '../runtime/read-action.ts';

/** A running program, as lines of text. */
export interface Program {
  write(line: string): void;
  /** The next line of its output. Rejects if it has ended, and with a `RangeError` if the line is over the limit. */
  read(): Promise<string>;
  /** Lets it tidy up, and then stops it. */
  close(): Promise<void>;
}

const replySchema = z.object({ action: z.unknown(), more: z.boolean().optional() });

/** An agent in any language. It answers each notification with an action, or with several if it asks for `more`. */
export function lineAgent(launch: () => Program, resultDir?: string): Member {
  let closing: Promise<void> | undefined;
  return {
    close: async () => closing,
    async play({ briefing, notifications, view, submit, signal }) {
      const program = launch();
      const send = (line: object): void => program.write(JSON.stringify(line));
      const end = (): Promise<void> => {
        if (!closing) send({ type: 'end', resultDir });
        closing ??= program.close();
        return closing;
      };
      // A program that is still thinking when the session ends is not waited for.
      signal.addEventListener('abort', end);
      try {
        send({ type: 'start', briefing });
        for await (const { events, view: first } of notifications) {
          send({ type: 'notification', events, view: first });
          for (let [{ revision }, more] = [first, true]; more; ) {
            const reply = await nextReply(program, launch);
            const receipt = await submit(
              actionBasedOn(reply.action, briefing.actions, revision) ?? (reply.action as string),
            );
            more = reply.more === true && !signal.aborted;
            const now = view();
            if (more) send({ type: 'receipt', receipt, view: now });
            revision = now.revision;
          }
        }
      } finally {
        await end();
      }
    },
  };
}

/** The commands that have answered in any session, by their launchers. */
const working = new WeakSet<() => Program>();

/** A command that has never answered is wrongly set up, which is not the agent's failure. */
async function nextReply(program: Program, launch: () => Program): Promise<z.output<typeof replySchema>> {
  try {
    const reply = readReply(await program.read());
    working.add(launch);
    return reply;
  } catch (error) {
    if (working.has(launch) || error instanceof RangeError) throw error;
    throw new Outage(`The command of --agent-cmd failed before its first action. ${messageOf(error)}`, true);
  }
}

function readReply(line: string): z.output<typeof replySchema> {
  try {
    return replySchema.required({ action: true }).parse(JSON.parse(line));
  } catch {
    throw new Error(
      `The agent's program must print {"action": …} and logs to stderr, but printed: ${line.slice(0, 200)}`,
    );
  }
}
