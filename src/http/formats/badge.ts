import { html } from 'hono/html';

const PADDING = 7;

/** About right for 11px Verdana. `textLength` makes the text fit whichever font is used. */
const widthOf = (text: string): number => Math.ceil([...text].length * 6.4);

export function badgeSvg(label: string, value: string, color: string): string {
  const [left, right] = [label, value].map((text) => widthOf(text) + 2 * PADDING);
  return String(html`<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${label}: ${value}">
<title>${label}: ${value}</title>
<clipPath id="corners"><rect width="${left + right}" height="20" rx="3"/></clipPath>
<g clip-path="url(#corners)">
<rect width="${left}" height="20" fill="#3a4150"/>
<rect x="${left}" width="${right}" height="20" fill="${color}"/>
</g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="${PADDING}" y="14" textLength="${widthOf(label)}">${label}</text>
<text x="${left + PADDING}" y="14" textLength="${widthOf(value)}">${value}</text>
</g>
</svg>
`);
}
