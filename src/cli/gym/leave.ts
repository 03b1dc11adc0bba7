/** The exit code after Ctrl-C. */
export const INTERRUPTED = 130;

/** An SDK that is waiting out a Retry-After, or a timer in a user's module, must not keep a finished command alive. */
export function leaveOnceFlushed(): void {
  process.stdout.write('', () => setTimeout(() => process.exit(), 500).unref());
}

/** The first Ctrl-C closes the sessions in good order. A second finds no handler, and ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}
