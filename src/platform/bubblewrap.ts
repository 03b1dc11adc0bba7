interface SandboxOptions {
  /** The whole environment, besides PATH and HOME. */
  env: Record<string, string>;
  /** Files and folders of the host that the program may read, if they exist. */
  settings: string[];
  /** Further files of the host that it may read, each with its path in the sandbox. */
  files?: [host: string, inside: string][];
  memoryBytes: number;
  /** For each of the working folder, /tmp and /dev/shm. */
  diskBytes: number;
}

interface SandboxCommand {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/**
 * How to start a program in /work, with no network, none of our environment, and of the host's files only /usr and those
 * named, read-only.
 *
 * @example const { command, args, env } = inBubblewrap(['ls'], { env: {}, settings: [], memoryBytes, diskBytes });
 */
export function inBubblewrap(
  program: string[],
  { env, settings, files = [], memoryBytes, diskBytes }: SandboxOptions,
): SandboxCommand {
  const args = [
    ['--unshare-all', '--unshare-user', '--disable-userns', '--uid', '65534', '--gid', '65534', '--cap-drop', 'ALL'],
    ['--die-with-parent', '--new-session', '--clearenv'],
    ...Object.entries({ ...env, PATH: '/usr/bin', HOME: '/tmp' }).map((variable) => ['--setenv', ...variable]),
    ['--ro-bind', '/usr', '/usr', '--proc', '/proc', '--dev', '/dev'],
    ...['lib', 'lib64', 'bin'].map((folder) => ['--symlink', `usr/${folder}`, `/${folder}`]),
    ...['/etc/alternatives', '/etc/fonts', ...settings].map((path) => ['--ro-bind-try', path, path]),
    ...['/tmp', '/dev/shm', '/work'].map((folder) => ['--size', String(diskBytes), '--tmpfs', folder]),
    ...files.map((paths) => ['--ro-bind', ...paths]),
    ['--chdir', '/work', '--remount-ro', '/dev', '--remount-ro', '/'],
    ['prlimit', `--as=${memoryBytes}`, ...program],
  ];
  return { command: 'bwrap', args: args.flat(), env: { PATH: process.env.PATH } };
}
