import { add, det, identity, inv, multiply, transpose } from 'mathjs';
import { describe, expect, it } from 'vitest';
import { Cholesky } from '../../src/rating/cholesky.ts';
import { randomNormal, seededRandom } from '../../src/rating/random.ts';

const near = (values) => values.flat().map((value) => expect.closeTo(value, 8));

// Sizes on both sides of a whole number of tiles.
describe.each([1, 2, 4, 5, 8, 11])('a positive-definite matrix of size %i', (size) => {
  const random = seededRandom(size);
  const root = Array.from({ length: size }, () => Array.from({ length: size }, () => randomNormal(random)));
  const matrix = add(multiply(root, transpose(root)), identity(size).toArray());
  const factor = new Cholesky(Float64Array.from(matrix.flat()), size);

  it('is solved and inverted as mathjs does it', () => {
    expect([...factor.inverse()]).toEqual(near(inv(matrix)));
    expect([...factor.inverseDiagonal()]).toEqual(near(inv(matrix).map((row, i) => row[i])));
    expect([...factor.solve(Float64Array.from(root[0]))]).toEqual(near(multiply(inv(matrix), root[0])));
  });

  it('has the log determinant that mathjs gives', () => {
    expect(factor.logDeterminant()).toBeCloseTo(Math.log(det(matrix)), 8);
  });

  it('is the covariance of correlated unit draws', () => {
    const flat = [...factor.correlate(Float64Array.from(identity(size).toArray().flat()))];
    const draws = root.map((_, row) => flat.slice(row * size, (row + 1) * size));
    expect(multiply(transpose(draws), draws).flat()).toEqual(near(matrix));
  });
});

it('refuses a matrix that is not positive definite', () => {
  expect(() => new Cholesky(Float64Array.of(1, 2, 2, 1), 2)).toThrow('not positive definite');
});
