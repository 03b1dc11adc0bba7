const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const ORDINAL_ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };
const ordinals = new Intl.PluralRules('en', { type: 'ordinal' });

/** A list item's number, by Word's name for its format. Words and other scripts' numerals are written as digits. */
export function numeral(count: number, format = 'decimal'): string {
  if (format === 'none') return '';
  if (count < 1 || count > 32_767) return String(count);
  switch (format) {
    case 'lowerLetter':
      return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
    case 'upperLetter':
      return numeral(count, 'lowerLetter').toUpperCase();
    case 'lowerRoman':
      return roman(count);
    case 'upperRoman':
      return roman(count).toUpperCase();
    case 'decimalZero':
      return String(count).padStart(2, '0');
    case 'ordinal':
    case 'ordinalText':
      return count + ORDINAL_ENDINGS[ordinals.select(count)];
    default:
      return String(count);
  }
}

function roman(count: number): string {
  const largest = ROMAN.find(([, value]) => value <= count);
  return largest ? largest[0] + roman(count - largest[1]) : '';
}
