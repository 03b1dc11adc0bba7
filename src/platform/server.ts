import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { pino } from 'pino';
import { withoutSecrets } from '../../db/location.ts';
import { openDatabase } from '../../db/open.ts';
import { prepareFirstSignIn } from '../board/access/first-sign-in.ts';
import { createDemoBoard, isMainEmpty } from '../board/demo.ts';
import { createApp } from '../http/app.ts';
import { operationRoutes } from '../http/routes/operations.ts';
import type { Site } from '../http/site.ts';
import { streamBackup } from './backup.ts';
import { clientAddress } from './client-address.ts';
import { type FeatureSettings, openFeatures } from './features.ts';
import { openInstallation } from './installation.ts';
import { collectMetrics, type Metrics } from './metrics.ts';
import { nodeHost } from './node-host.ts';
import { openThreads } from './threads.ts';

/** How long requests under way get to finish at shutdown. */
const GRACE_MS = 10_000;
/** Longer than proxies keep an idle connection, so that none sends a request down one that is closing. */
const KEEP_ALIVE_MS = 75_000;

export interface ServerOptions extends FeatureSettings {
  db: string;
  host: string;
  port: number;
  demo: boolean;
  logLevel: string;
  publicUrl?: string;
  trustProxy?: string[];
  metricsPort?: number;
  /** Whether to make a `signInKey` if there is no operator yet. Whoever reads it becomes the operator. */
  offersSignIn?: boolean;
}

export interface RunningServer {
  url: string;
  /** Whether `main` has yet to count an episode. */
  isEmpty: boolean;
  hasOperator: boolean;
  /** For a link that signs the first operator in. It works once, and only until the server stops. */
  signInKey?: string;
  stop(): Promise<void>;
}

/** The build puts this code, the threads' code and the site side by side. */
const built = (name: string): URL => new URL(name, import.meta.url);

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { db, host, port, demo, logLevel, publicUrl, trustProxy = [], metricsPort } = options;
  const log = pino(
    { level: logLevel, base: null, timestamp: pino.stdTimeFunctions.isoTime },
    pino.destination({ dest: 2, sync: false }),
  );
  const threads = openThreads(built('job-thread.js'));
  const installation = await openInstallation(await openDatabase(db), nodeHost, threads.run);
  const { boards, keys } = installation;
  const servers: Server[] = [];
  const listen = async (server: Server, at: number): Promise<string> => {
    await once(server.listen(at, host), 'listening');
    servers.push(server);
    return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  };

  let stopFeatures = async (): Promise<void> => {};
  const stop = async (): Promise<void> => {
    await Promise.all([...servers.map(drain), stopFeatures()]);
    await Promise.all([threads.close(), installation.close()]);
  };

  try {
    const features = await openFeatures(installation, options, log);
    stopFeatures = features.stop;
    const isEmpty = await isMainEmpty(boards);
    if (demo && isEmpty) await createDemoBoard(boards);
    const metrics = collectMetrics(boards);
    const Operations = operationRoutes({ metrics: metrics.report, backup: () => streamBackup(db) });
    const app = createApp({
      boards,
      keys,
      applications: installation.applications,
      attempts: installation.attempts,
      evidence: installation.evidence,
      siteSettings: installation.siteSettings,
      log,
      publicUrl,
      now: Date.now,
      routes: { ...features.routes, Operations },
      site: builtSite(),
      addressOf: clientAddress(trustProxy),
      observe: metrics.observe,
    });

    const url = await listen(createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, getRequestListener(app.fetch)), port);
    const metricsUrl = metricsPort === undefined ? undefined : await listen(metricsServer(metrics), metricsPort);
    await features.start();
    const { withdraw, ...access } = await prepareFirstSignIn(keys, options.offersSignIn);
    log.info({ url, metricsUrl, db: withoutSecrets(db) }, 'listening');
    return {
      url,
      isEmpty,
      ...access,
      stop: () =>
        withdraw()
          .finally(stop)
          .then(() => log.info('stopped')),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

function builtSite(): Site {
  const root = fileURLToPath(built('site'));
  return {
    shell: readFileSync(`${root}/index.html`, 'utf8'),
    assets: serveStatic({ root, precompressed: true }),
    pictureTools: {
      readFile: (path) => readFile(`${root}/${path}`),
      async svgToPng(svg) {
        const { default: sharp } = await import('sharp');
        return new Uint8Array(await sharp(Buffer.from(svg)).png().toBuffer());
      },
    },
  };
}

const metricsServer = (metrics: Metrics): Server =>
  createServer(async (_request, response) => {
    response.setHeader('content-type', 'text/plain; version=0.0.4; charset=utf-8').end(await metrics.report());
  });

async function drain(server: Server): Promise<void> {
  // A busy keep-alive connection would never fall idle unless told to close.
  server.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await once(server.close(), 'close');
  clearInterval(sweep);
  clearTimeout(deadline);
}
