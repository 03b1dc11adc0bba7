import { join } from 'node:path';
import { z } from 'zod';
import { filled, parseCsvRecords } from '../../files/csv-records.ts';
import type { FileTree } from '../../files/file-tree.ts';
import { isSafeName } from '../documents/named-file.ts';
import { checkedAt, filesUnder, locate, orJson, type TaskDraft } from './draft.ts';

/** Neither data set has O*NET codes, so these stand for their domains. */
const DOMAINS = [
  { pattern: /legal|law/i, occupations: ['23-1011.00'], sector: '54' },
  { pattern: /medic/i, occupations: ['29-1215.00', '29-1216.00'], sector: '62' },
  { pattern: /consult/i, occupations: ['13-1111.00'], sector: '54' },
  { pattern: /financ|bank/i, occupations: ['13-2051.00'], sector: '52' },
];

/** A response scores the share of the criteria that it meets. */
function draftOf(id: string, place: string, domain: string, criteria: string[]): Omit<TaskDraft, 'files'> {
  const { occupations = [], sector } = DOMAINS.find(({ pattern }) => pattern.test(domain)) ?? {};
  const rubric = { partialCredit: false, criteria: criteria.map((description) => ({ description, points: 1 })) };
  return {
    id,
    place,
    fields: {
      title: `${domain} task ${id}`,
      occupations,
      sector,
      rubric,
      deliverables: ['Your answer, as a document'],
    },
    notes: sector ? [] : [`${place}: no occupation is known for the domain "${domain}".`],
  };
}

const apexRubricSchema = orJson(z.record(z.string(), z.object({ description: z.string() })));

export const readApex = (tree: FileTree, path: string, root: string): TaskDraft[] =>
  parseCsvRecords(
    tree.textOf(path),
    path,
    { columns: ['Task ID', 'Domain', 'Prompt', 'Rubric JSON', 'File Attachments'] },
    (row): TaskDraft => {
      const id = row.read('Task ID', filled);
      const rubric = checkedAt(`Task ${id}, column Rubric JSON`, apexRubricSchema, row.text('Rubric JSON'));
      const criteria = Object.values(rubric).map(({ description }) => description);
      const draft = draftOf(id, `${path}, task ${id}`, row.text('Domain'), criteria);
      const { files, missingFiles } = locate(tree, root, row.text('File Attachments').split('\n'));
      return { ...draft, files, fields: { ...draft.fields, prompt: row.text('Prompt'), missingFiles } };
    },
  );

const agentsRecordSchema = z.object({
  task_id: z.string().refine(isSafeName, 'cannot name a folder'),
  task_name: z.string().nullish(),
  domain: z.string(),
  world_id: z.string().nullish(),
  prompt: z.string(),
  rubric: orJson(z.array(z.object({ criteria: z.string() }))),
  expected_output: z.string().nullish(),
  gold_response: z.string().nullish(),
});

/** A task's files are those of its world, in one zip, and any in a folder of its own. */
export function readApexAgents(tree: FileTree, value: unknown, place: string, root: string): TaskDraft {
  const record = checkedAt(place, agentsRecordSchema, value);
  const { task_id: id, world_id: world, expected_output: output, gold_response: gold } = record;
  const draft = draftOf(
    id,
    place,
    record.domain,
    record.rubric.map(({ criteria }) => criteria),
  );
  const { files, missingFiles } = locate(tree, root, world ? [`world_files_zipped/${world}.zip`] : []);
  const notes = [output && `Expected output: ${output}`, gold && `An expert's response:\n${gold}`];
  return {
    ...draft,
    files: [...files, ...filesUnder(tree, join(root, 'task_files', id))],
    fields: {
      ...draft.fields,
      title: record.task_name || draft.fields.title,
      prompt: record.prompt,
      graderInformation: notes.filter(Boolean).join('\n\n'),
      deliverables: ['Your answer as a document, with any file that the task asks you to make or change'],
      missingFiles,
    },
  };
}
