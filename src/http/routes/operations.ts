import { API, ATTACHMENT, Attachment, route } from '../route.ts';

export interface Operations {
  metrics(): Promise<string>;
  backup(): Promise<AsyncIterable<Uint8Array>>;
}

export const operationRoutes = ({ metrics, backup }: Operations) => [
  route({
    name: 'metrics',
    method: 'get',
    path: '/metrics',
    role: 'operator',
    summary: "This node's metrics, for Prometheus",
    description: '`serve --metrics-port` offers the same with no key.',
    returns: 'text/plain; version=0.0.4',
    handle: metrics,
  }),
  route({
    name: 'backup',
    method: 'get',
    path: `${API}/backup`,
    role: 'operator',
    summary: 'Download a copy of the SQLite database',
    description: "It holds workers' identities and files.",
    returns: ATTACHMENT,
    handle: async () => new Attachment('collabskill.db', await backup()),
  }),
];
