import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { readCsvRecords } from '../../src/files/csv-file.ts';
import { filled } from '../../src/files/csv-records.ts';
import { readJsonFile } from '../../src/files/json-records.ts';

const ANSWER_KEY = 'answer_key_real.csv';
const WHERE_TO_GET =
  'DiscoveryBench is in datasets/discoverybench/real/test of https://github.com/SALT-NLP/collaborative-gym.';

/** Co-Gym's cases 0 to 109. Any other data set is numbered after them. */
const COGYM_ORDER = [
  'introduction_pathways_non-native_plants',
  'archaeology',
  'meta_regression_raw',
  'worldbank_education_gdp_indicators',
];

const described = z.object({ name: z.string(), description: z.string().default('') });

const metadataSchema = z.object({
  domain_knowledge: z.string().nullish(),
  datasets: z.array(
    described.extend({
      name: z
        .string()
        .refine((name) => name === basename(name) && name !== '..', 'must be a file name, without folders'),
      columns: z.object({ raw: z.array(described) }).optional(),
    }),
  ),
  queries: z.array(z.array(z.object({ qid: z.int(), question: z.string() }))),
});

export interface AnalysisCase {
  number: number;
  question: string;
  goldHypothesis: string;
  /** Paths. The metadata and the answer key are not among them. */
  tables: string[];
  hidden: string[];
}

interface Answer {
  dataset: string;
  metadata: number;
  query: number;
  goldHypothesis: string;
}

/** Numbers come from the answer key, so a case keeps its number when other data sets are absent. */
export function loadAnalysisCases(folder: string, keyPath?: string): AnalysisCase[] {
  const places = [folder, dirname(resolve(folder))].map((place) => join(place, ANSWER_KEY));
  const answers = readCsvRecords(
    keyPath ?? places.find(existsSync) ?? places[0],
    { columns: ['dataset', 'metadataid', 'query_id', 'gold_hypo'], whereToGet: WHERE_TO_GET },
    ({ read, number }): Answer => ({
      dataset: read('dataset', filled),
      metadata: number('metadataid'),
      query: number('query_id'),
      goldHypothesis: read('gold_hypo', filled),
    }),
  );
  const datasets = [...COGYM_ORDER, ...answers.map(({ dataset }) => dataset)];
  const cases = answers
    .sort(
      (a, b) =>
        datasets.indexOf(a.dataset) - datasets.indexOf(b.dataset) || a.metadata - b.metadata || a.query - b.query,
    )
    .flatMap((answer, number) => {
      const home = join(folder, answer.dataset);
      return existsSync(home) ? { number, ...readCase(home, answer) } : [];
    });
  if (cases.length === 0)
    throw new Error(`${folder} has no folder for any data set of the answer key. ${WHERE_TO_GET}`);
  return cases;
}

function readCase(home: string, { metadata, query, goldHypothesis }: Answer): Omit<AnalysisCase, 'number'> {
  const path = join(home, `metadata_${metadata}.json`);
  const { domain_knowledge: knowledge, datasets, queries } = readJsonFile(path, metadataSchema);
  const question = queries.flat().find(({ qid }) => qid === query)?.question;
  if (!question) throw new Error(`${path} has no question ${query}, which the answer key lists.`);

  const tables = datasets.map(({ name }) => resolve(home, name));
  const missing = tables.find((table) => !existsSync(table));
  if (missing) throw new Error(`There is no file ${missing}. ${WHERE_TO_GET}`);

  const descriptions = datasets.map(({ name, description, columns }) =>
    [
      `${name}: ${description}`,
      ...(columns?.raw ?? []).map((column) => `  ${column.name}: ${column.description}`),
    ].join('\n'),
  );
  return { question, goldHypothesis, tables, hidden: knowledge ? [knowledge, ...descriptions] : descriptions };
}
