export interface Parameters {
  /** Prior mean of every skill. */
  mu0: number;
  /** Prior standard deviation of every skill. */
  sigma0: number;
  /** Standard deviation of an episode's noise. */
  beta: number;
  /** Entries rank by μ − kσ. */
  k: number;
}

export const PUBLISHED_PARAMETERS: Readonly<Parameters> = { mu0: 0, sigma0: 1, beta: 1, k: 3 };

/** The prior's precision in units of the noise's: how many episodes the prior is worth. */
export function priorWeight({ sigma0, beta }: Parameters): number {
  return (beta / sigma0) ** 2;
}
