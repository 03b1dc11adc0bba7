/** Gives the same result for names that look alike: `Acme`, `acme ` and `ＡＣＭＥ`. */
export function normalizeName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]+/gu, '');
}

/** Makes a function that is given names one by one, and returns the earlier, different name that each looks like. */
export function lookAlikeFinder(): (name: string) => string | undefined {
  const firsts = new Set<string>();
  const firstByNormalizedName = new Map<string, string>();
  return (name) => {
    if (firsts.has(name)) return undefined;
    const normalized = normalizeName(name);
    const lookAlike = firstByNormalizedName.get(normalized);
    if (lookAlike === undefined) {
      firsts.add(name);
      firstByNormalizedName.set(normalized, name);
    }
    return lookAlike;
  };
}

export function lookAlikeMessage(name: string, existing: string): string {
  return `"${name}" differs from "${existing}" only by letter case or spacing; use one spelling, or a clearly different id`;
}
