import { extractImages, getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { joined, labelled, lines } from './notation.ts';
import { type InkMarker, inkMarker, type Operators } from './pdf-ink.ts';
import { layOut, type Placed } from './pdf-layout.ts';
import { pngOf } from './pictures.ts';
import { hiddenMarks } from './visibility.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

// Node 20 lacks this, and without it PDF.js drops whatever a page draws after it loads a font.
(ArrayBuffer.prototype as ArrayBuffer & { transferToFixedLength?: unknown }).transferToFixedLength ??= function (
  this: ArrayBuffer,
  length?: number,
) {
  return this.slice(0, length);
};

/** Smaller pictures are bullets and rules. */
const SHORTEST_SIDE = 32;
/** In points, as forms are usually set. */
const FIELD_SIZE = 10;

/** The text of each page, and the pictures and files within the PDF. The text is blank if no page has any of these. */
export async function readPdf(bytes: Uint8Array): Promise<{ text: string; attachments: [string, Uint8Array][] }> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { stopAtErrors: true, verbosity: 0 });
  const pages: string[] = [];
  const attachments: [string, Uint8Array][] = [];
  let hasContent = false;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const annotations: Annotation[] = await page.getAnnotations();
    const isField = ({ subtype }: Annotation): boolean => subtype === 'Widget';
    const comments = annotations.filter((annotation) => !isField(annotation)).map(writeAnnotation);
    const operators = await page.getOperatorList();
    const text = lines([await textOn(page, annotations.filter(isField), await inkMarker(operators)), ...comments]);
    const images = await extractImages(pdf, number);
    const drawn = await drawnBy(operators);
    const shown = images.filter(({ width, height }) => Math.min(width, height) >= SHORTEST_SIDE);
    const hasUnseen = drawn.shapes > 0 || drawn.pictures > shown.length;
    const unseen =
      text === '' ? 'which holds only a drawing or a scan' : 'whose lines and drawings are not in this text';
    pages.push(lines([`[Page ${number}${hasUnseen ? `, ${unseen}` : ''}]`, text]));
    for (const image of shown) attachments.push([`page ${number}`, await pngOf(image)]);
    hasContent ||= text !== '' || shown.length > 0;
  }
  const files: { filename: string }[] = Object.values((await pdf.getAttachments()) ?? {});
  const { info } = await pdf.getMetadata();
  const notes = [
    ...files.map(({ filename }) => labelled('Attached file, not shown', filename)),
    'IsXFAPresent' in info && info.IsXFAPresent === true && '[An XFA form, of which only the fields above are shown]',
  ];
  return { text: hasContent ? joined('\n\n', [...pages, ...notes]) : '', attachments };
}

/** Text that runs in each direction is laid out on its own, as if the page were turned to read it. */
async function textOn(page: Page, fields: Annotation[], markInk: InkMarker): Promise<string> {
  const byAngle = new Map<number, Placed[]>();
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item) || item.str.trim() === '') continue;
    const [a, b, c, d, x, y] = item.transform as number[];
    const angle = Math.atan2(b, a) - (item.dir === 'ttb' ? Math.PI / 2 : 0);
    // The text layer of a scan is slightly askew, by another angle on each line.
    const degrees = (Math.round((angle * 18) / Math.PI) * 10 + 360) % 360;
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const left = x * cos + y * sin;
    const right = left + (item.dir === 'ttb' ? item.height : item.width);
    const pieces = byAngle.get(degrees) ?? [];
    const size = Math.hypot(c, d);
    // A font may have a scale of its own, so the letters must be narrow too.
    const [mark] = hiddenMarks({ points: Math.max(size, (right - left) / item.str.length) });
    const text = markInk(item.str, x, y);
    pieces.push({ text: mark ? labelled(mark, item.str) : text, left, right, y: x * sin - y * cos, size });
    byAngle.set(degrees, pieces);
  }
  // A field's name is often a code, so it stands where the field does, beside its label.
  const placed = fields.map((field): Placed => {
    const [left, bottom, right] = field.rect;
    return { text: writeAnnotation(field), left, right, y: -bottom - FIELD_SIZE / 3, size: FIELD_SIZE };
  });
  byAngle.set(0, [...(byAngle.get(0) ?? []), ...placed.filter(({ text }) => text !== '')]);
  return lines([...byAngle.values()].sort((one, other) => other.length - one.length).map(layOut));
}

/** What we use of PDF.js's annotations, which it leaves untyped. */
interface Annotation {
  subtype: string;
  annotationFlags: number;
  rect: number[];
  contentsObj?: { str: string };
  /** The text under a highlight, a strike-out or a link. */
  overlaidText?: string;
  inReplyTo?: string;
  url?: string;
  file?: { filename: string };
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  pushButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
}

const [HIDDEN, NO_VIEW] = [2, 32];

const ANNOTATION_NAMES: Record<string, string> = {
  Text: 'Comment',
  FreeText: 'Text box',
  StrikeOut: 'Struck out',
  Caret: 'Inserted',
  Highlight: 'Highlighted',
  Underline: 'Underlined',
  Squiggly: 'Underlined',
};

/** Comments, markup and what was typed into a form are no part of the page's text. */
function writeAnnotation(annotation: Annotation): string {
  const { subtype, overlaidText, contentsObj, inReplyTo, file, url } = annotation;
  if (subtype === 'Popup' || annotation.pushButton) return '';
  if (subtype === 'Link') return labelled('Link', url);
  const name = inReplyTo ? 'Reply' : (ANNOTATION_NAMES[subtype] ?? `${subtype} annotation, not in this text`);
  const content = joined(' ', [overlaidText && `"${overlaidText}"`, contentsObj?.str, file?.filename]);
  const text = subtype === 'Widget' ? `[${writeField(annotation)}]` : labelled(name, content) || `[${name}]`;
  return annotation.annotationFlags & (HIDDEN | NO_VIEW) ? labelled('hidden', text) : text;
}

function writeField(field: Annotation): string {
  const { fieldValue, options, checkBox, radioButton, exportValue, buttonValue } = field;
  const name = `Form field ${field.alternativeText || field.fieldName}`;
  const state = checkBox ? exportValue : buttonValue;
  if (checkBox || radioButton)
    return `${name}: ${fieldValue === state && state !== 'Off' ? '☒' : '☐'} ${state ?? ''}`.trim();
  const values = [fieldValue ?? []]
    .flat()
    .map((value) => options?.find((each) => each.exportValue === value)?.displayValue ?? value);
  return `${name}: ${values.join(', ') || '(empty)'}`;
}

async function drawnBy({ fnArray }: Operators): Promise<{ pictures: number; shapes: number }> {
  const { OPS } = await getResolvedPDFJS();
  const countOf = (...operators: number[]): number => fnArray.filter((operator) => operators.includes(operator)).length;
  return {
    pictures: countOf(OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject),
    shapes: countOf(OPS.constructPath, OPS.shadingFill),
  };
}
