import type { ModelLabels, ModelName } from '../../src/rating/models.ts';

interface SiteModel extends ModelLabels {
  name: ModelName;
  /** The paper's model has fixed priors, so its σ cannot say how sure a rank is. */
  isPaper: boolean;
}

/** Filled in from the table of rating models by `vite.config.ts`. */
declare const RATING_MODELS: SiteModel[];

/** The default comes first. */
export const MODELS = RATING_MODELS;

export const modelNamed = (name: string | undefined): SiteModel | undefined =>
  MODELS.find((model) => model.name === name);

export const isPaper = (name: string | undefined): boolean => modelNamed(name)?.isPaper === true;
