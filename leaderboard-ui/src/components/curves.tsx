import type { JSX } from 'preact';
import { fixed } from '../format.ts';
import { Chart, type Plot } from './chart.tsx';
import type { Markish, PlotOptions } from './plot.ts';
import './curves.css';

const COLOURS = 6;

export interface CurvePoint {
  x: number;
  value: number;
  interval: [number, number];
}

export interface Series {
  name: string;
  /** Its place among the colours. */
  colour: number;
  /** A line with a band for its interval, or else a dashed level to compare the lines with. */
  points: CurvePoint[] | number;
}

interface Props {
  title: string;
  series: Series[];
  x: PlotOptions['x'] & { label: string };
  y: PlotOptions['y'] & { label: string };
  digits: number;
  /** Work that is over keeps its score, so a short line goes on level to the end of the longest. */
  keepsLast?: boolean;
}

const strokeOf = ({ colour }: Series): string => `var(--series-${colour % COLOURS})`;

export function CurveChart({ title, series, x, y, digits, keepsLast }: Props): JSX.Element {
  const edge = Math.max(
    ...series.flatMap(({ points }) => (typeof points === 'number' ? [] : points.map((point) => point.x))),
  );
  const inWords = ({ name, points }: Series): string =>
    typeof points === 'number'
      ? `${name}: ${fixed(points, digits)}.`
      : `${name} goes from ${fixed(points[0].value, digits)} to ${fixed(points[points.length - 1].value, digits)}.`;

  function marksOf(plot: Plot, one: Series): Markish[] {
    const [{ name, points }, stroke] = [one, strokeOf(one)];
    if (typeof points === 'number') return [plot.ruleY([points], { stroke, strokeWidth: 1.5, strokeDasharray: '5 4' })];
    const [low, high] = [0, 1].map((end) => (point: CurvePoint) => point.interval[end]);
    const tip = ({ x: at, value, interval }: CurvePoint): string =>
      `${name}\n${x.label}: ${Number(at.toPrecision(3))}\n${fixed(value, digits)} (${interval.map((end) => fixed(end, digits)).join(' to ')})`;
    const line = keepsLast ? [...points, { ...points[points.length - 1], x: edge }] : points;
    return [
      plot.areaY(line, { x: 'x', y1: low, y2: high, fill: stroke, fillOpacity: 0.13 }),
      plot.line(line, { x: 'x', y: 'value', stroke, strokeWidth: 2 }),
      plot.dot(points, { x: 'x', y: 'value', fill: stroke, r: 3, title: tip, tip: true }),
    ];
  }

  return (
    <Chart
      title={title}
      description={series.map(inWords).join(' ')}
      legend={
        <ul class="curve-key">
          {series.map((one) => (
            <li key={one.name}>
              <span class={typeof one.points === 'number' ? 'dashed' : undefined} style={{ color: strokeOf(one) }} />
              {one.name}
            </li>
          ))}
        </ul>
      }
      draw={(plot) => ({ x, y: { grid: true, ticks: 5, ...y }, marks: series.flatMap((one) => marksOf(plot, one)) })}
    />
  );
}

/** An axis of whole numbers from 1. */
export function countingAxis(label: string, series: Series[]): Props['x'] {
  const last = Math.max(2, ...series.map(({ points }) => (typeof points === 'number' ? 0 : points.length)));
  return { label, domain: [1, last], ticks: Math.min(8, last - 1), tickFormat: 'd' };
}
