/**
 * Says how far the sessions with no result could pull a mean score down. They count against nobody, but an agent can
 * cause one, such as by writing what a judge refuses to read. Undefined if there are none, or there is no mean.
 */
export function leftOutInWords(mean: number | null, counted: number, leftOut: number): string | undefined {
  if (mean === null || leftOut === 0) return undefined;
  const all = counted + leftOut;
  const lowest = ((mean * counted) / all).toFixed(3);
  return `${leftOut} of ${all} sessions, for lack of a result. With 0 for each, the collaboration score would be ${lowest}.`;
}
