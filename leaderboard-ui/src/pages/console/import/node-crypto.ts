import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/**
 * Stands in for `node:crypto` in the browser (see `vite.config.ts`), so that a row gets the id that `import` gives it.
 * The browser's own SHA-256 is asynchronous, and absent over plain HTTP.
 */
export const hash = (_algorithm: 'sha256', content: string | Uint8Array): string =>
  bytesToHex(sha256(typeof content === 'string' ? utf8ToBytes(content) : content));
