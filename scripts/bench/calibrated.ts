import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { designOf } from '../design-of.ts';
import type { Shape } from '../synthetic-board.ts';
import type { FitCost } from './calibrated-process.ts';
import { type Benchmark, type Comparison, dataFolder, median, Unavailable } from './harness.ts';

type Row = Record<'agent' | 'worker' | 'task' | 'score', string>;

const RUNS = 3;
const MILLION: Shape = { agents: 100, episodes: 1_000_000, workers: 100_000, tasks: 10_000 };
const TENTH: Shape = { agents: 100, episodes: 100_000, workers: 10_000, tasks: 1000 };

/** Prints the CPU seconds that the fit alone takes, with lme4's defaults. */
const LME4_SCRIPT = [
  'suppressMessages(library(lme4))',
  'episodes <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)',
  'spent <- system.time(lmer(score ~ 1 + (1 | agent) + (1 | worker) + (1 | task), episodes))',
  'cat(spent[["user.self"]] + spent[["sys.self"]])',
].join('; ');

export const calibrated: Benchmark = async () => [...againstLme4(), ...atScale()];

/** Unlike the time elapsed, this hardly depends on what else the machine is doing. */
function cpuSeconds(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** Ours is the whole fit that a visitor gets, with its intervals and rank ranges. Neither side counts reading the file. */
function againstLme4(): Comparison[] {
  const path = join(dataFolder(), 'insteval', 'episodes.csv');
  if (spawnSync('Rscript', ['-e', 'library(lme4)']).status !== 0) {
    throw new Unavailable('install R and lme4 (r-cran-lme4 on Debian)');
  }
  const episodes = Papa.parse<Row>(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data;
  const design = designOf(episodes);
  const start = fitCalibrated(designOf(episodes.filter((_, row) => row % 51 !== 0)), { assignment: 'random' }).held
    .ratios;
  // Taking turns exposes all to the same changes in the machine's load.
  const runs = Array.from({ length: RUNS }, () => [
    cpuSeconds(() => fitCalibrated(design, { assignment: 'random' })),
    cpuSeconds(() => fitCalibrated(design, { assignment: 'chosen' })),
    cpuSeconds(() => fitCalibrated(design, { assignment: 'random', start })),
    Number(execFileSync('Rscript', ['-e', LME4_SCRIPT, path], { encoding: 'utf8' })),
  ]);
  const [ours, chosen, warm, peer] = runs[0].map((_, k) => median(runs.map((run) => run[k])));
  const besideOurs = (name: string, seconds: number, most: number): Comparison => ({
    name,
    ours: `${seconds.toFixed(1)} s`,
    peer: `the fit above: ${ours.toFixed(1)} s`,
    result: `${(seconds / ours).toFixed(2)}× the time`,
    target: `at most ${most.toFixed(2)}×`,
    met: seconds / ours <= most,
  });
  return [
    {
      name: 'Calibrated fit of InstEval (73,421 episodes, 1,128 agents), CPU time',
      ours: `${ours.toFixed(1)} s`,
      peer: `lme4: ${peer.toFixed(1)} s`,
      result: `${(peer / ours).toFixed(1)}× faster`,
      target: 'at least 3× faster',
      met: peer / ours >= 3,
    },
    besideOurs('The same with choice terms', chosen, 3),
    besideOurs('The same, warm-started after 2% of growth', warm, 1 / 3),
  ];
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
