import type { JSX } from 'preact';
import { vendorMarks } from '../../../../src/http/pages.ts';
import { Chart } from '../../components/chart.tsx';
import type { RenderFunction } from '../../components/plot.ts';
import { count, fixed, span } from '../../format.ts';
import { axisFor, placeLabels, shortName } from './layout.ts';
import { caveatsOf, type Measure, type Point } from './measures.ts';

const MARGINS = { marginLeft: 36, marginRight: 12, marginBottom: 42 };

function labelOf(point: Point): string {
  const name = shortName(point);
  return vendorMarks(point).length > 0 ? `${name} *` : name;
}

const colourOf = ({ effort }: Point): string => (effort.frontier ? 'var(--accent)' : 'var(--quiet)');

export function FrontierPlot({ points, measure }: { points: Point[]; measure: Measure }): JSX.Element {
  const frontier = points.filter(({ effort }) => effort.frontier).sort((a, b) => a.effort.mean - b.effort.mean);
  // The frontier's labels are placed first, and then the rest by rank.
  const ordered = points.toSorted((a, b) => Number(b.effort.frontier) - Number(a.effort.frontier));
  const at = { x: ({ effort }: Point) => effort.mean, y: 'mu' };
  const tipOf = (point: Point): string =>
    [
      [point.name, ...caveatsOf(point)].join(', '),
      `Rating ${fixed(point.mu)}${point.interval ? ` (${span(point.interval)})` : ''}`,
      `${measure.title} ${measure.format(point.effort.mean)}, over ${count(point.effort.n, 'episode')}`,
    ].join('\n');

  return (
    <Chart
      title={`Rating against mean ${measure.noun}`}
      description={`A plot of ${count(points.length, 'agent')}, with ${frontier.length} on the frontier. The table below has its figures.`}
      legend={<Key points={points} />}
      draw={(plot, width) => {
        const axis = axisFor(points.map(at.x), width - MARGINS.marginLeft - MARGINS.marginRight);
        const label = `Mean ${measure.unit} per episode${axis.type === 'linear' ? '' : ' (log scale)'}`;
        return {
          ...MARGINS,
          height: Math.min(460, Math.max(340, width / 2)),
          x: { ...axis, label, tickFormat: measure.formatTick, labelOffset: 36, insetLeft: 10, grid: true },
          y: { label: 'Rating (μ)', grid: true, ticks: 6, inset: 18 },
          marks: [
            plot.ruleX(
              ordered.filter(({ interval }) => interval),
              {
                x: at.x,
                y1: ({ interval }) => interval[0],
                y2: ({ interval }) => interval[1],
                stroke: colourOf,
                strokeWidth: 1.5,
                strokeOpacity: points.length > 30 ? 0.2 : 0.5,
              },
            ),
            plot.line(frontier, { ...at, stroke: 'var(--accent)', strokeDasharray: '5 4' }),
            plot.dot(ordered.toReversed(), {
              ...at,
              r: 4.5,
              stroke: colourOf,
              strokeWidth: 2,
              fill: (point) => (point.provisional ? 'var(--surface)' : colourOf(point)),
              title: tipOf,
              tip: true,
            }),
            plot.text(ordered, {
              ...at,
              text: labelOf,
              fill: 'var(--ink)',
              stroke: 'var(--surface)',
              strokeWidth: 4,
              className: 'point-labels',
              render: withoutCollisions(ordered),
            }),
          ],
        };
      }}
    />
  );
}

/** Draws a text mark with each label moved from its point to a free place beside it. */
const withoutCollisions =
  (points: Point[]): RenderFunction =>
  (index, scales, values, dimensions, context, next) => {
    const { x, y, text } = values as Record<'x' | 'y', number[]> & { text: string[] };
    const { width, height, marginLeft, marginTop, marginBottom } = dimensions;
    const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
    ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
    const places = placeLabels(
      Array.from(index, (at) => ({
        x: x[at],
        y: y[at],
        labelWidth: ruler.measureText(text[at]).width + 4,
        isOnFrontier: points[at].effort.frontier,
      })),
      {
        x: (marginLeft + width) / 2,
        y: (marginTop + height - marginBottom) / 2,
        width: width - marginLeft,
        height: height - marginTop - marginBottom,
      },
    );
    const moved = { ...values };
    moved.x = places.map((place) => place?.x);
    moved.y = places.map((place) => place?.y);
    const placed = index.filter((at) => places[at]);
    return next?.(placed, scales, moved, dimensions, context) ?? null;
  };

function Key({ points }: { points: Point[] }): JSX.Element {
  const notes = [
    'The dashed line joins the frontier: the agents that no other beats on both axes.',
    points[0].interval && 'A vertical line is a 95% interval.',
    points.some(({ provisional }) => provisional) && 'A hollow dot is provisional.',
    points.some((point) => vendorMarks(point).length > 0) && 'An asterisk marks self-reported or vendor-run scores.',
  ];
  return <small>{notes.filter(Boolean).join(' ')}</small>;
}
