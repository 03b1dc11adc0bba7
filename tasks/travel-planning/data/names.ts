/** Names are the same whatever their case, spacing or style of quotes. */
export const nameKey = (name: string): string =>
  name.normalize('NFKC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();

/** `Denver (Colorado)` is Denver. */
export const cityKey = (city: string): string => nameKey(city.split('(')[0]).replace(/\.$/, '');
