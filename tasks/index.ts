import type { Manifest } from '../src/gym/runtime/manifest.ts';
import relatedWork from './related-work/manifest.ts';
import tabularAnalysis from './tabular-analysis/manifest.ts';
import travelPlanning from './travel-planning/manifest.ts';

/** The built-in environments. Every command reads this list, so a manifest imports its code only in `load`. */
export const BUILT_IN: Manifest[] = [travelPlanning, relatedWork, tabularAnalysis];
