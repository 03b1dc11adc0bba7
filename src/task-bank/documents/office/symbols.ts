/* Symbol and Wingdings draw other signs than their codes stand for: in Symbol, 5 "mg" reads 5 μγ. */

const from = (first: number, signs: string): [number, string][] => [...signs].map((sign, at) => [first + at, sign]);

const FONTS = new Map([
  [
    'symbol',
    new Map([
      ...from(0x20, ' !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼'),
      ...from(0xa0, '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑'),
      ...from(0xf1, '⟩∫'),
    ]),
  ],
  [
    'wingdings',
    new Map([
      ...from(0x4a, '☺😐☹'),
      ...from(0x6c, '●❍■□☐❑❒⬧⧫◆❖⬥☒'),
      ...from(0x9f, '•'),
      ...from(0xa7, '▪☐'),
      ...from(0xd8, '➢'),
      ...from(0xdf, '←→↑↓'),
      ...from(0xe7, '←→↑↓'),
      ...from(0xfb, '✗✓☒☑'),
    ]),
  ],
  ['wingdings 2', new Map([...from(0x4f, '✗✓☒☑☒☒'), ...from(0xa3, '☐')])],
]);

/** Office saves these fonts' codes as they are, or moved up by F000. */
export function inFont(text: string, font = ''): string {
  const signs = FONTS.get(font.toLowerCase());
  if (!signs) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (code) => signs.get(code.charCodeAt(0) & 0xff) ?? `[a ${font} sign]`);
}
