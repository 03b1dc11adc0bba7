import { joined, labelled, lines } from '../notation.ts';
import { SlideCanvas } from './colours.ts';
import { writeDrawing, writeParagraphs } from './drawings.ts';
import type { OfficePart } from './package.ts';
import { child, childrenOf, type Element, findAll, isTrue, NONE } from './xml.ts';

/** In the order in which the slides are shown, which need not be that of their files. */
export function readPptx(presentation: OfficePart): string {
  const described = new Set<OfficePart>();
  const slides = childrenOf(child(presentation.xml, 'sldIdLst'), 'sldId').map(({ attributes }, at) => {
    const slide = presentation.require(attributes['r:id'], `slide ${at + 1}`);
    const layout = slide.related('slideLayout');
    const master = layout.related('slideMaster');
    const listStylesOf = (shape: Element): Element[] => inheritedListStyles(shape, layout.xml, master.xml);
    const canvas = new SlideCanvas(presentation, slide, layout, master);
    const showsBackdrop = ({ xml }: OfficePart): boolean => isTrue(xml.attributes.showMasterSp ?? '1');
    const backdrops = !showsBackdrop(slide) ? [] : showsBackdrop(layout) ? [layout, master] : [layout];
    const fresh = backdrops.filter((backdrop) => !described.has(backdrop));
    for (const backdrop of fresh) described.add(backdrop);
    return lines([
      `[Slide ${at + 1}${isTrue(slide.xml.attributes.show ?? '1') ? '' : ', hidden'}]`,
      writeDrawing(child(slide.xml, 'cSld'), { part: slide, listStylesOf, canvas }),
      labelled('On this slide and others of its layout', lines(fresh.map(writeBackdrop))),
      labelled("Speaker's notes", writeNotes(slide.related('notesSlide'))),
      ...slide.allRelated('comments').flatMap(writeComments),
    ]);
  });
  return slides.some((slide) => slide.includes('\n')) ? slides.join('\n\n') : '';
}

const placeholderOf = (shape: Element): Element => child(shape, 'nvSpPr', 'nvPr', 'ph');

/** Bullets and numbers come from the layout's placeholder of the same index, and then from the master. */
function inheritedListStyles(shape: Element, layout: Element, master: Element): Element[] {
  const placeholder = placeholderOf(shape);
  const { idx, type = 'body' } = placeholder.attributes;
  if (placeholder === NONE || !/^(body|obj)$/.test(type)) return [];
  const model = findAll(layout, 'sp').find((each) => placeholderOf(each).attributes.idx === idx) ?? NONE;
  return [child(model, 'txBody', 'lstStyle'), child(master, 'txStyles', 'bodyStyle')];
}

/** A layout's own text and pictures show on its slides. Its placeholders' prompts do not. */
function writeBackdrop(part: OfficePart): string {
  const shapes = findAll(child(part.xml, 'cSld'), 'bg', 'sp', 'pic', 'graphicFrame');
  return lines(shapes.filter((shape) => placeholderOf(shape) === NONE).map((shape) => writeDrawing(shape, { part })));
}

function writeNotes(part: OfficePart): string {
  const isNote = (shape: Element): boolean => (placeholderOf(shape).attributes.type ?? 'body') === 'body';
  return lines(
    findAll(part.xml, 'sp')
      .filter(isNote)
      .map((shape) => writeParagraphs(child(shape, 'txBody'), { part })),
  );
}

/** The older comments hold plain text. The newer hold paragraphs, and replies. */
function writeComments(part: OfficePart): string[] {
  const textOf = (comment: Element): string =>
    child(comment, 'text').text || writeParagraphs(child(comment, 'txBody'), { part });
  return childrenOf(part.xml, 'cm').map((comment) =>
    joined(' ', [
      labelled(comment.attributes.status === 'resolved' ? 'Comment, resolved' : 'Comment', textOf(comment)),
      ...findAll(comment, 'reply').map((reply) => labelled('Reply', textOf(reply))),
    ]),
  );
}
