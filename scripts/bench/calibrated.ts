import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { designOf } from '../design-of.ts';
import type { Shape } from '../synthetic-board.ts';
import type { FitCost } from './calibrated-process.ts';
import { type Benchmark, type Comparison, dataFolder, median, medianSeconds, Unavailable } from './harness.ts';

type Row = Record<'agent' | 'worker' | 'task' | 'score', string>;

const RUNS = 3;
const MILLION: Shape = { agents: 100, episodes: 1_000_000, workers: 100_000, tasks: 10_000 };
const TENTH: Shape = { agents: 100, episodes: 100_000, workers: 10_000, tasks: 1000 };

/** Prints the seconds that the fit alone takes, with lme4's defaults. */
const LME4_SCRIPT = [
  'suppressMessages(library(lme4))',
  'episodes <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)',
  'cat(system.time(lmer(score ~ 1 + (1 | agent) + (1 | worker) + (1 | task), episodes))[["elapsed"]])',
].join('; ');

export const calibrated: Benchmark = async () => [await againstLme4(), ...atScale()];

/** Ours is the whole fit that a visitor gets, with its intervals and rank ranges. Neither side counts reading the file. */
async function againstLme4(): Promise<Comparison> {
  const path = join(dataFolder(), 'insteval', 'episodes.csv');
  if (spawnSync('Rscript', ['-e', 'library(lme4)']).status !== 0) {
    throw new Unavailable('install R and lme4 (r-cran-lme4 on Debian)');
  }
  const design = designOf(Papa.parse<Row>(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data);
  const [ourRuns, peerRuns]: number[][] = [[], []];
  // Taking turns exposes both to the same changes in the machine's load.
  for (let run = 0; run < RUNS; run++) {
    ourRuns.push(await medianSeconds(1, () => fitCalibrated(design)));
    peerRuns.push(Number(execFileSync('Rscript', ['-e', LME4_SCRIPT, path], { encoding: 'utf8' })));
  }
  const [ours, peer] = [median(ourRuns), median(peerRuns)];
  return {
    name: 'Calibrated fit of InstEval (73,421 episodes, 1,128 agents)',
    ours: `${ours.toFixed(1)} s`,
    peer: `lme4: ${peer.toFixed(1)} s`,
    result: `${(peer / ours).toFixed(1)}× faster`,
    target: 'at least 1.5× faster',
    met: peer / ours >= 1.5,
  };
}

function atScale(): Comparison[] {
  const [tenth, million] = [costOf(TENTH), costOf(MILLION)];
  const growth = million.seconds / tenth.seconds;
  return [
    {
      name: 'Calibrated fit of a million synthetic episodes: time',
      ours: `${million.seconds.toFixed(1)} s`,
      peer: `a tenth of the size: ${tenth.seconds.toFixed(1)} s`,
      result: `${growth.toFixed(1)}× the time`,
      target: 'near linear: at most 15×',
      met: growth <= 15,
    },
    {
      name: 'Calibrated fit of a million synthetic episodes: peak memory',
      ours: `${million.peakMegabytes.toFixed(0)} MB`,
      peer: `a tenth of the size: ${tenth.peakMegabytes.toFixed(0)} MB`,
      result: `${(million.peakMegabytes / 10).toFixed(0)}% of 1 GB`,
      target: 'under 1 GB',
      met: million.peakMegabytes < 1000,
    },
  ];
}

function costOf(shape: Shape): FitCost {
  const script = fileURLToPath(new URL('calibrated-process.ts', import.meta.url));
  const args = ['--import', import.meta.resolve('tsx'), script, JSON.stringify(shape)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}
