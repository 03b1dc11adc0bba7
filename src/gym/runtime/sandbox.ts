import type { Readable, Writable } from 'node:stream';

/** Each holds for all of a sandbox's processes together. */
export interface SandboxLimits {
  /** May be Infinity. */
  seconds: number;
  processes: number;
  /** Memory in use, not address space, of which Node and Bun reserve many gigabytes. */
  memoryBytes: number;
  /** For each of the working folder, /tmp and /dev/shm. */
  diskBytes: number;
}

export const SANDBOX_LIMITS: SandboxLimits = {
  seconds: 120,
  processes: 128,
  memoryBytes: 2 * 2 ** 30,
  diskBytes: 512 * 2 ** 20,
};

/** Where a program finds its working folder. */
export const WORK_PATH = '/work';
/** Where it finds the socket that it was given. */
export const SOCKET_PATH = '/run/host.sock';

export interface SandboxOptions {
  /**
   * The host's folder to work in, which several sandboxes may share. Programs can leave links and pipes there, so read and
   * write it only as an `UntrustedFolder`. Without one, the working folder is empty and ends with the sandbox.
   */
  folder?: string;
  /** The whole environment, over the defaults PATH=/usr/bin:/usr/local/bin, HOME=/tmp and LANG=C.UTF-8. */
  env?: Record<string, string>;
  /** Files and folders of the host to read besides /usr. If we run as root, a folder must be readable by all. */
  readOnly?: [host: string, inside: string][];
  /** Further folders of the host to write to, such as a home. They share the working folder's limit and its dangers. */
  writable?: [host: string, inside: string][];
  /** A Unix socket on the host that is already listening. It is the program's only way out. */
  socket?: string;
  limits?: Partial<SandboxLimits>;
  /** Ends the sandbox. */
  signal?: AbortSignal;
}

export interface SandboxExit {
  /** As a shell gives it: 128 and the signal's number for a program that was killed. */
  code: number;
  /** The limit that ended it. `reason` is a clause, such as "it used more than 2048 MB of memory". */
  passed?: { limit: keyof SandboxLimits; reason: string };
}

export interface SandboxedProgram {
  stdin: Writable;
  /** Read or resume both, or the program blocks when one is full. */
  stdout: Readable;
  stderr: Readable;
  /** Resolves once none of its processes is left, and never rejects. They all end with the first. */
  exited: Promise<SandboxExit>;
  stop(): Promise<SandboxExit>;
}

/** Output past `outputBytes` loses its middle, and says so there. */
export type CommandResult = SandboxExit & { stdout: string; stderr: string };

/** Runs untrusted programs with no network, none of our environment, and none of the host's files but /usr. */
export interface Sandbox {
  /** @example const agent = sandbox.start(['sh', '-c', command], { folder, socket, limits: { seconds: 3600 } }); */
  start(program: string[], options?: SandboxOptions): SandboxedProgram;
  /** @example const { code, stdout, passed } = await sandbox.run(['bash', '-c', 'ls'], { folder }); */
  run(program: string[], options?: SandboxOptions & { input?: string; outputBytes?: number }): Promise<CommandResult>;
}
