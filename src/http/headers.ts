import { Refusal } from '../core/errors.ts';

export function bearerToken(authorization = ''): string {
  const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  if (!token) throw new Refusal('unauthenticated', 'Send the key as "Authorization: Bearer KEY".');
  return token;
}

/* These are constants because Hono's CORS and security middleware take longer than a cached read does. */

const ALWAYS = {
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'x-frame-options': 'DENY',
};

const DATA = { ...ALWAYS, 'content-security-policy': "default-src 'none'; frame-ancestors 'none'" };

/** Any site may read it. A cache may keep it, but must revalidate it, so that a new episode shows at once. */
export const PUBLIC_HEADERS = {
  ...DATA,
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'etag, retry-after, x-request-id',
  'cache-control': 'public, no-cache',
  vary: 'authorization',
};

export const PRIVATE_HEADERS = { ...DATA, 'cache-control': 'no-store' };

/** Other sites may read, but not with a key: keys do not belong in their pages. */
export const PREFLIGHT_HEADERS = {
  ...PUBLIC_HEADERS,
  'access-control-allow-methods': 'GET, HEAD',
  'access-control-allow-headers': 'if-none-match',
  'access-control-max-age': '86400',
};

export const PAGE_HEADERS = {
  ...ALWAYS,
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-cache',
  // The chart library writes its own style elements, and the console shows a logo before it is saved.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
};

/** The only answer that may be framed. It runs no script and has no form, so a framing page gains nothing by it. */
export const EMBED_HEADERS = {
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-cache',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'",
};

export const ASSET_HEADERS = { ...ALWAYS, 'cache-control': 'public, max-age=31536000, immutable' };

/** For an uploaded image. Opened by itself, an SVG is a document, in which this policy lets no script run. */
export const IMAGE_HEADERS = {
  ...ASSET_HEADERS,
  'access-control-allow-origin': '*',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox",
};
