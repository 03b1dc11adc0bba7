/** Equal for two names that a reader would take for one: `Acme`, `acme ` and `ＡＣＭＥ`. */
export function normalizeName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]+/gu, '');
}

/** Given names one by one, answers with the earlier, different name that a reader would take each for. */
export function lookAlikeFinder(): (name: string) => string | undefined {
  const firsts = new Set<string>();
  const firstByLook = new Map<string, string>();
  return (name) => {
    if (firsts.has(name)) return undefined;
    const look = normalizeName(name);
    const lookAlike = firstByLook.get(look);
    if (lookAlike === undefined) {
      firsts.add(name);
      firstByLook.set(look, name);
    }
    return lookAlike;
  };
}

export function lookAlikeMessage(name: string, existing: string): string {
  return `"${name}" differs from "${existing}" only by letter case or spacing; use one spelling, or a clearly different id`;
}
