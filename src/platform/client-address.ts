import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import proxyAddress from 'proxy-addr';

/** The nearest address that is not a trusted proxy's. Anyone can send X-Forwarded-For, so only those proxies are trusted with it. */
export function clientAddress(trustedProxies: string[]): (c: Context) => string {
  const isTrusted = proxyAddress.compile(trustedProxies);
  return (c) => proxyAddress((c.env as HttpBindings).incoming, isTrusted) ?? '';
}
