import { encode } from 'fast-png';
import { extractImages, extractText, getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { DocumentFault } from './content.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Pixels = Awaited<ReturnType<typeof extractImages>>[number];

// Node 20 lacks this, and without it PDF.js drops whatever a page draws after it loads a font.
(ArrayBuffer.prototype as ArrayBuffer & { transferToFixedLength?: unknown }).transferToFixedLength ??= function (
  this: ArrayBuffer,
  length?: number,
) {
  return this.slice(0, length);
};

/** Smaller pictures are bullets and rules. Models scale larger ones down themselves. */
const [SHORTEST_SIDE, LONGEST_SIDE] = [32, 2000];

export async function readPdf(bytes: Uint8Array): Promise<{ text: string; pictures: [string, Uint8Array][] }> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { stopAtErrors: true, verbosity: 0 });
  const pages: string[] = [];
  const pictures: [string, Uint8Array][] = [];
  for (const [at, text] of (await extractText(pdf)).text.entries()) {
    const page = at + 1;
    const images = await extractImages(pdf, page);
    const drawn = await drawnOn(pdf, page);
    const shown = images.filter(({ width, height }) => Math.min(width, height) >= SHORTEST_SIDE);
    if (text.trim() === '' && shown.length === 0) {
      if (drawn.pictures + drawn.shapes === 0) continue;
      throw new DocumentFault('unreadable', `has a drawing and no text on page ${page}`);
    }
    const unseen = drawn.shapes > 0 || drawn.pictures > images.length ? ', whose lines and drawings are not shown' : '';
    pages.push([`[Page ${page}${unseen}]`, text, ...(await filledFields(pdf, page))].join('\n'));
    for (const image of shown) pictures.push([`page ${page}`, encode(scaledDown(image))]);
  }
  return { text: pages.join('\n\n'), pictures };
}

/** What was typed into a form is no part of the page's text. */
async function filledFields(pdf: Pdf, page: number): Promise<string[]> {
  const annotations = await (await pdf.getPage(page)).getAnnotations();
  return annotations.flatMap(({ fieldName, alternativeText, fieldValue }) =>
    fieldValue && fieldValue !== 'Off' ? `Form field ${alternativeText || fieldName}: ${fieldValue}` : [],
  );
}

async function drawnOn(pdf: Pdf, page: number): Promise<{ pictures: number; shapes: number }> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray } = await (await pdf.getPage(page)).getOperatorList();
  const countOf = (...operators: number[]): number => fnArray.filter((operator) => operators.includes(operator)).length;
  return {
    pictures: countOf(OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject),
    shapes: countOf(OPS.constructPath),
  };
}

/** Keeps every `step`th pixel of every `step`th row. */
function scaledDown(image: Pixels): Pixels {
  const { channels } = image;
  const step = Math.ceil(Math.max(image.width, image.height) / LONGEST_SIDE);
  const [width, height] = [Math.ceil(image.width / step), Math.ceil(image.height / step)];
  const data = new Uint8ClampedArray(width * height * channels);
  for (let at = 0; at < data.length; at++) {
    const pixel = Math.floor(at / channels);
    const source = (Math.floor(pixel / width) * image.width + (pixel % width)) * step;
    data[at] = image.data[source * channels + (at % channels)];
  }
  return { ...image, data, width, height };
}
