import type { Entries } from './archive.ts';
import { findAll, linksOf, textOf, xmlAt } from './office-xml.ts';

const PRESENTATION = 'ppt/presentation.xml';

/** In the order in which the slides are shown, which need not be that of their files. */
export function readPptx(entries: Entries): string {
  const paths = linksOf(entries, PRESENTATION);
  return findAll(xmlAt(entries, PRESENTATION), 'sldId')
    .map(({ attributes }, at) => `[Slide ${at + 1}]\n${readSlide(entries, paths.get(attributes['r:id']) ?? '')}`)
    .join('\n\n');
}

function readSlide(entries: Entries, path: string): string {
  const links = [...linksOf(entries, path).values()];
  const shown = links.filter((link) => /\/(media|charts)\/|\/diagrams\/data/.test(link));
  const notes = links
    .filter((link) => link.includes('/notesSlides/'))
    .flatMap((link) => findAll(xmlAt(entries, link), 'sp'))
    .filter((shape) => findAll(shape, 'ph')[0]?.attributes.type === 'body')
    .map(textOf);
  return [
    textOf(xmlAt(entries, path)),
    ...shown.map((link) => `Shows ${link}`),
    ...notes.map((text) => text && `Speaker's notes: ${text}`),
  ]
    .filter(Boolean)
    .join('\n');
}
