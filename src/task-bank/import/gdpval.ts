import { posix } from 'node:path';
import { z } from 'zod';
import type { FileTree } from '../../files/file-tree.ts';
import { checkedAt, locate, orJson, type TaskDraft } from './draft.ts';

const paths = orJson(z.array(z.string())).nullish();

const recordSchema = z.object({
  task_id: z.string(),
  sector: z.string(),
  occupation: z.string(),
  prompt: z.string(),
  reference_files: paths,
  deliverable_files: paths,
  rubric_json: orJson(z.array(z.object({ score: z.number(), criterion: z.string() }))).nullish(),
});

/** A broad occupation of the SOC, which O*NET splits in three. The most general comes first. */
const BUYERS = { title: 'Buyers and Purchasing Agents', codes: ['13-1023.00', '13-1022.00', '13-1021.00'] };

const SOFTWARE: Record<string, string> = {
  DOCX: 'A word processor',
  PDF: 'A word processor',
  XLSX: 'A spreadsheet program',
  PPTX: 'A presentation program',
  WAV: 'An audio editor',
  MP4: 'A video editor',
};

export function readGdpval(tree: FileTree, value: unknown, place: string, root: string): TaskDraft {
  const record = checkedAt(place, recordSchema, value);
  const { task_id: id, occupation, sector, prompt } = record;
  const { files, missingFiles } = locate(tree, root, record.reference_files ?? []);
  // The expert's own work is no part of the task, but it shows what kinds of file are wanted.
  const expertFiles = (record.deliverable_files ?? []).map((path) => posix.parse(path));
  const kinds = [...new Set(expertFiles.map(({ ext }) => ext.slice(1).toUpperCase()))].filter(Boolean);
  const criteria = (record.rubric_json ?? [])
    .filter(({ score }) => score !== 0)
    .map(({ score, criterion }) => ({ description: criterion, points: score }));
  return {
    id,
    place,
    files,
    fields: {
      title: titleFrom(expertFiles[0]?.name) || `${occupation}, task ${id.slice(0, 8)}`,
      prompt,
      missingFiles,
      software: [...new Set(kinds.flatMap((kind) => SOFTWARE[kind] ?? []))],
      deliverables: kinds.map((kind) => `The ${kind} files that the task describes`),
      occupations: occupation === BUYERS.title ? BUYERS.codes : [occupation],
      sector: sector.trim().toLowerCase() === 'government' ? '92' : sector,
      rubric: criteria.length > 0 ? { partialCredit: false, criteria } : undefined,
    },
  };
}

/** Records have no title, and the prompt must stay private. So the title is a file's name, without its version suffixes. */
const titleFrom = (fileName = ''): string =>
  fileName
    .slice(0, 200)
    .replace(/[_\s]+/g, ' ')
    .replace(/^Deliverable |\.docx$|([ -](\d|\(\d\)|edits|final|draft|updated|fix))+ ?$/gi, '')
    .trim();
