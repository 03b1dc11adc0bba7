// Named one by one, so that the bundler leaves out the rest.
export {
  areaY,
  dot,
  line,
  type Markish,
  type PlotOptions,
  plot,
  type RenderFunction,
  ruleX,
  ruleY,
  text,
} from '@observablehq/plot';
