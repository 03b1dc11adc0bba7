import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../src/core/errors.ts';
import type { Database } from './database.ts';
import { engineOf, withoutSecrets } from './location.ts';

const UNTRUSTED_CERTIFICATE = /SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|CERT_ALTNAME_INVALID/;

/** psql's `sslmode=require` checks no certificate, and the driver's does. */
const CERTIFICATE_FIX =
  "The server's certificate is checked. Add sslrootcert=FILE to the URL, naming its authority's certificate, or set sslmode=require&uselibpqcompat=true to encrypt without the check, as psql does.";

/** Opened and migrated. Only the driver that is needed is loaded. */
export async function openDatabase(location: string): Promise<Database> {
  try {
    if (engineOf(location) === 'postgres') return await (await import('./engines/postgres.ts')).openPostgres(location);
    mkdirSync(dirname(location), { recursive: true });
    return await (await import('./engines/sqlite.ts')).openSqlite(location);
  } catch (error) {
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const fix = UNTRUSTED_CERTIFICATE.test(code ?? '') ? `. ${CERTIFICATE_FIX}` : '';
    throw new Refusal('unavailable', `Cannot open the database ${withoutSecrets(location)}: ${message || code}${fix}`);
  }
}
