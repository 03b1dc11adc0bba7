import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import { type SandboxLimits, type SandboxOptions, SOCKET_PATH, WORK_PATH } from '../../gym/runtime/sandbox.ts';
import { packageFile } from '../package-files.ts';

export interface BubblewrapOptions extends SandboxOptions {
  /** Lets the program make a sandbox of its own, as a check does for the work's code. */
  mayNest?: boolean;
}

interface Mount {
  host: string;
  inside: string;
  isWritable: boolean;
}

export const NOBODY = 65534;

export const SANDBOX_PATH = '/usr/bin:/usr/local/bin';

/** What programs in /usr do not start without. */
const SETTINGS = ['/etc/alternatives', '/etc/fonts', '/etc/libreoffice', '/etc/matplotlibrc', '/var/cache/fontconfig'];

/** Where /usr may hold more than programs: an operator's own files, and the answers to our sample tasks. */
const privateInUsr = (): string[] =>
  ['/usr/src', '/usr/local/etc', '/usr/local/src', '/usr/local/var', packageFile('tasks')]
    .filter(existsSync)
    .map((path) => realpathSync(path))
    .filter((path, _, all) => isWithin(path, '/usr') && !all.some((other) => other !== path && isWithin(path, other)));

const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** The kernel refuses threads past this many for each process allowed, so a fork bomb is stopped before we see it. */
const THREADS_FOR_A_PROCESS = 8;

/** Descriptors after the standard three. Bubblewrap closes them before the program starts. */
const FD = { info: 3, passwd: 4, hosts: 5, outerInfo: 6, outerReady: 7 };

/** The first process, which ends with the program and takes all others with it. If memory runs out, they go before we do. */
const INIT = 'echo 1000 > /proc/self/oom_score_adj; (exec "$@"); exit $?';

/** True for the machine's own root, and not for that of a rootless container. */
export const isRoot = (): boolean => process.getuid?.() === 0 && statSync('/proc/sys/kernel').uid === 0;

/** Starts bubblewrap. `init` is the host's id for the sandbox's first process, or undefined if there never was one. */
export function spawnBubblewrap(
  program: string[],
  options: BubblewrapOptions,
  limits: SandboxLimits,
): { child: ChildProcess; init: Promise<number | undefined> } {
  const { folder, socket, readOnly = [], writable = [] } = options;
  const mounts: Mount[] = [
    ...(folder ? [{ host: folder, inside: WORK_PATH, isWritable: true }] : []),
    ...(socket ? [{ host: socket, inside: SOCKET_PATH, isWritable: true }] : []),
    ...writable.map(([host, inside]) => ({ host, inside, isWritable: true })),
    ...readOnly.map(([host, inside]) => ({ host, inside, isWritable: false })),
  ];
  const argsFor = (mounts: Mount[]): string[] => sandboxArgs(program, mounts, options, limits);
  const dropsRoot = isRoot();
  const child = spawn('bwrap', dropsRoot ? asNobody(mounts, argsFor) : argsFor(mounts), {
    env: { PATH: process.env.PATH },
    // In its own process group, so that Ctrl-C reaches only us.
    detached: true,
    stdio: Array(1 + (dropsRoot ? FD.outerReady : FD.hosts)).fill('pipe'),
  });
  const pipes = child.stdio as unknown as Duplex[];
  // A pipe fails only if the sandbox has ended, which its exit reports.
  for (const pipe of pipes) pipe.on('error', () => {});
  pipes[FD.passwd].end(`nobody:x:${NOBODY}:${NOBODY}::${options.env?.HOME ?? '/tmp'}:/bin/bash\n`).resume();
  pipes[FD.hosts].end('127.0.0.1 localhost\n').resume();

  const pidFrom = async (fd: number): Promise<number> =>
    ((await json(pipes[fd])) as Record<string, number>)['child-pid'];
  async function mapUsers(): Promise<void> {
    try {
      const pid = await pidFrom(FD.outerInfo);
      for (const map of ['uid_map', 'gid_map']) writeFileSync(`/proc/${pid}/${map}`, `0 0 1\n${NOBODY} ${NOBODY} 1\n`);
    } finally {
      pipes[FD.outerReady].end().resume();
    }
  }
  const init = Promise.all([pidFrom(FD.info), dropsRoot && mapUsers()]);
  return { child, init: init.then(([pid]) => pid).catch(() => undefined) };
}

function sandboxArgs(program: string[], mounts: Mount[], options: BubblewrapOptions, limits: SandboxLimits): string[] {
  const env = { PATH: SANDBOX_PATH, HOME: '/tmp', LANG: 'C.UTF-8', ...options.env };
  const inMemory = ['/tmp', '/dev/shm', ...(options.folder ? [] : [WORK_PATH])];
  const covered = privateInUsr().filter((path) => !mounts.some(({ inside }) => isWithin(path, inside)));
  return [
    ['--unshare-all', '--unshare-user', '--uid', NOBODY, '--gid', NOBODY, '--cap-drop', 'ALL'],
    options.mayNest ? [] : ['--disable-userns'],
    ['--die-with-parent', '--new-session', '--as-pid-1', '--info-fd', FD.info, '--hostname', 'localhost', '--clearenv'],
    ...Object.entries(env).map((variable) => ['--setenv', ...variable]),
    ['--ro-bind', '/usr', '/usr', '--proc', '/proc', '--dev', '/dev'],
    ...['lib', 'lib64', 'bin'].map((folder) => ['--symlink', `usr/${folder}`, `/${folder}`]),
    ...SETTINGS.map((path) => ['--ro-bind-try', path, path]),
    ...covered.map((path) => ['--tmpfs', path]),
    ['--file', FD.passwd, '/etc/passwd', '--file', FD.hosts, '/etc/hosts'],
    ...inMemory.map((folder) => ['--size', limits.diskBytes, '--tmpfs', folder]),
    ...mounts.map(({ host, inside, isWritable }) => [isWritable ? '--bind' : '--ro-bind', host, inside]),
    ...[...covered, '/dev', '/'].map((path) => ['--remount-ro', path]),
    ['--chdir', WORK_PATH],
    ['/usr/bin/prlimit', '--core=0', `--nproc=${limits.processes * THREADS_FOR_A_PROCESS}`],
    // Above the limit, so that a large file is seen to pass it.
    [`--fsize=${2 * limits.diskBytes}`, '/bin/sh', '-c', INIT, 'sandbox', ...program],
  ]
    .flat()
    .map(String);
}

const BECOME_NOBODY = `chown -hR --from=0 ${NOBODY}:${NOBODY} /tmp/writable
find /tmp/private -type f -exec install -m 555 -t /tmp/read-only {} +
exec setpriv --reuid ${NOBODY} --regid ${NOBODY} --clear-groups --inh-caps -all bwrap "$@" ${FD.outerReady}<&-`;

/**
 * A sandbox that root starts is still root to the kernel: it owns the host's devices and settings, and has no limit on
 * processes. So an outer bubblewrap puts the mounts where the user `nobody` can reach them, and starts it as that user.
 */
function asNobody(mounts: Mount[], argsFor: (mounts: Mount[]) => string[]): string[] {
  const staged = mounts.map((mount, at) => ({
    ...mount,
    host: `/tmp/${mount.isWritable ? 'writable' : 'read-only'}/${at}`,
  }));
  const binds = mounts.map(({ host, isWritable }, at) =>
    !isWritable && isPrivateFile(host) ? ['--ro-bind', host, `/tmp/private/${at}`] : ['--bind', host, staged[at].host],
  );
  return [
    ['--unshare-user', '--info-fd', FD.outerInfo, '--userns-block-fd', FD.outerReady, '--die-with-parent'],
    ['--cap-add', 'ALL', '--dev-bind', '/', '/', '--tmpfs', '/tmp', '--chdir', '/'],
    ...['writable', 'read-only', 'private'].map((folder) => ['--dir', `/tmp/${folder}`]),
    ...binds,
    ['/bin/sh', '-ec', BECOME_NOBODY, 'sandbox', ...argsFor(staged)],
  ]
    .flat()
    .map(String);
}

function isPrivateFile(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && (stats.mode & 0o004) === 0;
}
