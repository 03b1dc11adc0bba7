import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useLoad } from '../use-load.ts';
import { Loaded } from './loaded.tsx';
import type * as PlotModule from './plot.ts';

export type Plot = typeof PlotModule;
type Draw = (plot: Plot, width: number) => PlotModule.PlotOptions;

interface ChartProps {
  title: string;
  description: string;
  draw: Draw;
  legend?: ComponentChildren;
}

/** The chart library is larger than the rest of the site, so it loads when a chart is first shown. */
export function Chart({ title, description, draw, legend }: ChartProps): JSX.Element {
  const library = useLoad(() => import('./plot.ts'), []);
  return (
    <figure class="card chart">
      <figcaption>{title}</figcaption>
      {legend}
      <Loaded load={library}>{(plot) => <Canvas plot={plot} description={description} draw={draw} />}</Loaded>
    </figure>
  );
}

function Canvas({ plot, description, draw }: { plot: Plot; description: string; draw: Draw }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (width === 0) return;
    const svg = plot.plot({
      width,
      height: 240,
      marginTop: 26,
      marginBottom: 38,
      style: { font: 'inherit', fontSize: '12px' },
      ...draw(plot, width),
    });
    // The wrapper has the accessible name. Plot labels its groups without giving them a role, which ARIA forbids.
    for (const part of svg.querySelectorAll('[aria-label]')) part.removeAttribute('aria-label');
    box.current?.replaceChildren(svg);
  }, [plot, draw, width]);

  return <div ref={box} role="img" aria-label={description} />;
}
