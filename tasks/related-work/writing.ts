import { z } from 'zod';
import { type Model, sections } from '../../src/llm/model.ts';
import type { LibraryEntry } from './citations.ts';
import type { Paper } from './papers.ts';

/** Shared equally among the library's papers. */
const WORDS_OF_NOTES = 4000;
const QUICK_NOTES_MS = 20_000;

const NOTE_TAKING = `Note up to five short points about the paper that its abstract supports: problem, method, findings.
Reply in JSON: {"notes": [the points]}.`;

const WRITING = `Write the related-work section of a paper, in themed paragraphs that relate works to one another, with no
lists. Cite a work as [n], by its number in the library. Cite nothing else, and claim only what the notes support.
Reply in JSON: {"text": the whole section}.`;

/** Without a model, the abstract serves as the notes. */
export async function notesOn(
  { title, abstract }: Paper,
  model: Model | undefined,
  signal: AbortSignal,
): Promise<string> {
  if (!model) return `- ${abstract}`;
  const prompt = sections({ Title: title, Abstract: abstract });
  const schema = z.object({ notes: z.array(z.string()) });
  const { notes } = await model.ask({ purpose: 'paper_notes', system: NOTE_TAKING, prompt, schema, signal });
  return notes
    .slice(0, 5)
    .map((note) => `- ${note}`)
    .join('\n');
}

/** For a person, who should not wait on a model that is down or slow. The abstract then serves as the notes. */
export const quickNotesOn: typeof notesOn = (paper, model, signal) =>
  notesOn(paper, model, AbortSignal.any([signal, AbortSignal.timeout(QUICK_NOTES_MS)])).catch(() =>
    notesOn(paper, undefined, signal),
  );

export async function writeSection(
  brief: Record<string, string>,
  library: readonly LibraryEntry[],
  model: Model | undefined,
  signal: AbortSignal,
): Promise<string> {
  if (!model) throw new Error('This session has no model to write with. Write in the editor instead.');
  if (library.length === 0) throw new Error('The library is empty. Add papers first.');
  const share = Math.floor(WORDS_OF_NOTES / library.length);
  const papers = library.map(
    ({ title, notes }, at) => `[${at + 1}] ${title}\n${notes.split(' ').slice(0, share).join(' ')}`,
  );
  const prompt = sections({ ...brief, Library: papers.join('\n\n') });
  const schema = z.object({ text: z.string().refine((text) => text.trim() !== '', 'is empty') });
  return (await model.ask({ purpose: 'section_text', system: WRITING, prompt, schema, signal })).text;
}
