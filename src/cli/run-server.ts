import { type RunningServer, type ServerOptions, startServer } from '../platform/server.ts';

/** Serves until the process is asked to stop. */
export async function runServer(options: ServerOptions, greeting: (server: RunningServer) => string): Promise<void> {
  const server = await startServer(options).catch((error: NodeJS.ErrnoException & { port?: number }) => {
    if (error.code !== 'EADDRINUSE') throw error;
    const flag = error.port === options.metricsPort ? '--metrics-port' : '--port';
    throw new Error(`Port ${error.port} is in use. Choose another with ${flag}.`);
  });
  // Not `once`: npm passes on the Ctrl-C that the terminal has already sent.
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  process.stdout.write(greeting(server));
  await signalled;
  await server.stop();
}
