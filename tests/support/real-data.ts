import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { dataFolder } from './prerequisites.ts';

export const dataPath = (name) => join(dataFolder, name);

export const referenceJson = (name) => JSON.parse(readFileSync(dataPath(name), 'utf8'));

/** Read without the product's own reader. */
export const realEpisodes = (name) =>
  Papa.parse(readFileSync(dataPath(name), 'utf8'), { header: true, skipEmptyLines: true }).data.map((row) => ({
    ...row,
    score: Number(row.score),
  }));
