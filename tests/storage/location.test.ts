import fc from 'fast-check';
import { it } from 'vitest';
import { engineOf, withoutSecrets } from '../../db/location.ts';
import { holds, madeOf } from '../support/properties.ts';

it("a database's URL loses its password, whatever that holds", () =>
  holds(
    madeOf('@:/?#%& \nx'),
    (password) => withoutSecrets(`postgres://me:${password}@db:5432/board?password=x`) === 'postgres://db:5432/board',
  ));

it('a location with no scheme is a file, whatever else it holds', () =>
  holds(
    fc.constantFrom('', './', 'C:', '/'),
    madeOf(['postgres', ...'/.@\\ ']),
    (root, path) => engineOf(root + path) === 'sqlite',
  ));
