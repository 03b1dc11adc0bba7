import { setTimeout as pause } from 'node:timers/promises';
import { abortable } from '../../core/abortable.ts';
import { messageOf, Outage } from '../../core/errors.ts';
import type { ModelProxy } from '../../llm/proxy/model-proxy.ts';
import type { Disk } from '../folder/mirror.ts';
import { type SandboxedProgram, WORK_PATH } from '../runtime/sandbox.ts';
import { AcpConnection, type AgentListener } from './connection.ts';

const START_MS = 120_000;
/** A program that has closed its output is about to exit, and its exit says more. */
const EXIT_MS = 1000;
const STDERR_KEPT = 4000;

/** An agent's sandbox, before the program starts in it. */
export interface AgentSandbox {
  /** Its working folder. */
  disk: Disk;
  /** Absent if the agent has no model. */
  proxy?: ModelProxy;
  /** The agent's own name for the mode to set. */
  mode?: string;
  start(): SandboxedProgram;
  /** Deletes its folders. */
  dispose(): Promise<void>;
}

/** An agent's program in its sandbox. Each of its failures is sorted here: an `Outage` is not the agent's fault. */
export class RunningAgent {
  readonly connection: AcpConnection;
  readonly #sandbox: AgentSandbox;
  readonly #program: SandboxedProgram;
  readonly #halted: AbortSignal;
  #stderr = '';

  constructor(sandbox: AgentSandbox, listener: AgentListener, sessionEnd: AbortSignal) {
    this.#sandbox = sandbox;
    this.#program = sandbox.start();
    this.#program.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    this.connection = new AcpConnection(this.#program, listener);
    this.#halted = AbortSignal.any([sessionEnd, ...(sandbox.proxy ? [sandbox.proxy.halted] : [])]);
  }

  /** The end of what it has written to standard error. */
  get stderr(): string {
    return this.#stderr;
  }

  /** An agent that cannot even start is wrongly set up, and has not been tried on the task. */
  async open(): Promise<void> {
    const silence = setTimeout(
      () => this.connection.close(new Error(`It did not answer within ${START_MS / 1000} s.`)),
      START_MS,
    );
    try {
      await abortable(this.connection.open(WORK_PATH, this.#sandbox.mode), this.#halted);
    } catch (error) {
      this.#halted.throwIfAborted();
      throw new Outage(`The agent did not start. ${await this.#explain(error)}`, true);
    } finally {
      clearTimeout(silence);
    }
  }

  /** Resolves to the protocol's reason for the turn's end. */
  async turn(prompt: string): Promise<string> {
    const { proxy } = this.#sandbox;
    const [stopReason, error] = await abortable(this.connection.prompt(prompt), this.#halted).then(
      (reason) => [reason] as const,
      (failure: unknown) => [undefined, failure] as const,
    );
    this.#halted.throwIfAborted();
    if (stopReason === 'cancelled') return stopReason;
    // Some agents tell of a provider's failure in a message, and end the turn as if all were well.
    if (proxy?.outage) throw proxy.outage;
    if (proxy?.neverAnswered) throw new Outage(`No call to the agent's model succeeded. ${proxy.neverAnswered}`, true);
    if (stopReason === undefined) throw new Error(await this.#explain(error));
    return stopReason;
  }

  async stop(): Promise<void> {
    this.connection.close();
    await this.#program.stop();
    await this.#sandbox.proxy?.close();
  }

  async #explain(error: unknown): Promise<string> {
    const exit = this.connection.isClosed && (await Promise.race([this.#program.exited, pause(EXIT_MS)]));
    if (!exit) return messageOf(error).slice(0, 500);
    if (exit.passed) return `Its sandbox was stopped, because ${exit.passed.reason}.`;
    return `Its program ended with the code ${exit.code}. ${this.#stderr.trim().slice(-500)}`.trim();
  }
}
