// Named one by one, so that the bundler leaves out the rest.
export { dot, line, type PlotOptions, plot, ruleX, ruleY } from '@observablehq/plot';
