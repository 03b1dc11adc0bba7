/** Equal for two names that a reader would take for one: `Acme`, `acme ` and `ＡＣＭＥ`. */
export function lookOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]+/gu, '');
}

/** Given names one by one, answers with the earlier, different name that a reader would take each for. */
export function twinFinder(): (name: string) => string | undefined {
  const firsts = new Set<string>();
  const firstByLook = new Map<string, string>();
  return (name) => {
    if (firsts.has(name)) return undefined;
    const look = lookOf(name);
    const twin = firstByLook.get(look);
    if (twin === undefined) {
      firsts.add(name);
      firstByLook.set(look, name);
    }
    return twin;
  };
}

export function lookAlikeMessage(name: string, existing: string): string {
  return `"${name}" differs from "${existing}" only by letter case or spacing; use one spelling, or a clearly different id`;
}
