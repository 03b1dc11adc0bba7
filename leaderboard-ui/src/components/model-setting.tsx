import type { JSX } from 'preact';
import type { Board } from '../../../src/client/index.ts';
import { modelNamed } from '../models.ts';

type Props = Pick<Board, 'kind' | 'model' | 'assignment'> & Board['parameters'];

/** A board's model, with the settings that this model reads. */
export function ModelSetting({ kind, model, assignment, mu0, sigma0, beta }: Props): JSX.Element {
  const { title, isPaper } = modelNamed(model) ?? {};
  const pairing = assignment === 'random' ? 'Agents are assigned at random' : 'Workers may choose their agents';
  return (
    <>
      {title}
      {isPaper ? (
        <small>{`Prior mean ${mu0}, prior SD ${sigma0}, noise SD ${beta}`}</small>
      ) : (
        kind !== 'simulated' && <small>{pairing}</small>
      )}
    </>
  );
}
