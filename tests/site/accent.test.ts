import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { accentColors } from '../../src/site/accent.ts';
import { holds } from '../support/properties.ts';

/** The site's own colours, from its style sheet. */
const [light, dark] = readFileSync('leaderboard-ui/src/styles/theme.css', 'utf8')
  .split('prefers-color-scheme: dark')
  .map((css) => Object.fromEntries([...css.matchAll(/--([\w-]+): (#\w{6})/g)].map(([, name, hex]) => [name, hex])));

const SURFACES = ['page', 'surface', 'sunken', 'caution-wash', 'good-wash', 'error-wash'];

const linear = (hex) =>
  [1, 3, 5]
    .map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
const dot = (weights, values) => weights.reduce((sum, weight, at) => sum + weight * values[at], 0);

/** As WCAG 2.2 defines it. */
function contrast(...pair) {
  const [darker, lighter] = pair.map((hex) => dot([0.2126, 0.7152, 0.0722], linear(hex))).sort((a, b) => a - b);
  return (lighter + 0.05) / (darker + 0.05);
}

/** By Ottosson's definition of Oklab. */
function hueAndChroma(hex) {
  const cones = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
  ].map((weights) => Math.cbrt(dot(weights, linear(hex))));
  const a = dot([1.9779984951, -2.428592205, 0.4505937099], cones);
  const b = dot([0.0259040371, 0.7827717662, -0.808675766], cones);
  return { hue: (Math.atan2(b, a) * 180) / Math.PI, chroma: Math.hypot(a, b) };
}

const channel = fc.oneof(fc.nat(255), fc.constantFrom(0, 255));
const anyColor = fc
  .tuple(channel, channel, channel)
  .map((channels) => `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`);

it('any accent meets WCAG AA on every surface of both themes', () => {
  holds(anyColor, (chosen) => {
    for (const [name, theme] of Object.entries({ light, dark })) {
      const { accent, onAccent, wash, faded } = accentColors(chosen)[name];
      const text = [
        ...[...SURFACES.map((surface) => theme[surface]), wash, onAccent].map((other) => contrast(accent, other)),
        ...[theme.ink, theme.quiet].map((ink) => contrast(ink, wash)),
      ];
      expect(Math.min(...text)).toBeGreaterThanOrEqual(4.5);
      expect(contrast(accent, faded)).toBeGreaterThanOrEqual(3);
      expect(contrast(faded, theme.surface)).toBeGreaterThan(1.5);
    }
  });
});

it('an accent keeps its hue', () => {
  holds(anyColor, (chosen) => {
    const before = hueAndChroma(chosen);
    fc.pre(before.chroma > 0.05);
    for (const { accent } of Object.values(accentColors(chosen))) {
      const after = hueAndChroma(accent);
      expect(Math.abs(((after.hue - before.hue + 540) % 360) - 180)).toBeLessThan(3);
      expect(after.chroma).toBeGreaterThan(0.04);
    }
  });
});

it.each([
  ['light', '#2457c5'],
  ['light', '#8c1515'],
  ['light', '#000000'],
  ['dark', '#fff3a0'],
  ['dark', '#ffffff'],
])('the %s theme leaves %s as it is, since it is readable there', (theme, chosen) => {
  expect(accentColors(chosen)[theme].accent).toBe(chosen);
});
