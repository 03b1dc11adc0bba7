/** Equal for two names that a reader would take for one: `Acme`, `acme ` and `ＡＣＭＥ`. */
export function lookOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]+/gu, '');
}

export function lookAlikeMessage(name: string, existing: string): string {
  return `"${name}" differs from "${existing}" only by letter case or spacing; use one spelling, or a clearly different id`;
}
