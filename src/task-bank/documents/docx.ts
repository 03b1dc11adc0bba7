import mammoth from 'mammoth';
import { type Entries, repack } from './archive.ts';
import { findAll, textOf, xmlAt } from './office-xml.ts';

/** As HTML, which keeps the headings, lists and tables that a rubric may ask about. */
export async function readDocx(entries: Entries): Promise<string> {
  const convertImage = mammoth.images.imgElement(async () => ({ src: 'picture' }));
  const { value, messages } = await mammoth.convertToHtml({ buffer: repack(entries) }, { convertImage });
  const body = value
    .replace(/<p>\s*<\/p>/g, '')
    .replace(/<\/(p|h\d|li|tr)>(?!<\/t)/g, '$&\n')
    .trim();
  if (!messages.some(({ message }) => message.includes('oMath'))) return body;
  // mammoth leaves equations out.
  const equations = findAll(xmlAt(entries, 'word/document.xml'), 'oMath').map(textOf);
  return [body, '[The symbols of each equation, without their layout]', ...equations].join('\n');
}
