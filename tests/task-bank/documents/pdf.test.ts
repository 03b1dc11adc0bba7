import { degrees, PDFString } from 'pdf-lib';
import { expect, it } from 'vitest';
import { pdfOf, textOf } from '../../support/documents.ts';

/** Each piece is its text, where it starts and its size. */
const draw = (page, pieces, more = {}) => {
  for (const [text, x, y, size = 10] of pieces) page.drawText(text, { x, y, size, ...more });
};
const linesOf = async (...pages) => (await textOf('a.pdf', await pdfOf(...pages))).split('\n').slice(1);

it('tells superscripts and subscripts by their size and height', async () => {
  const pieces = [
    ['10', 50, 700],
    ['6', 61.2, 704, 6],
    ['t of CO', 68, 700],
    ['2', 99.8, 698, 6],
    ['Next line', 50, 688],
  ];
  expect(await linesOf((page) => draw(page, pieces))).toEqual(['10^6 t of CO_2', 'Next line']);
});

it('keeps the columns of a table that is drawn column by column, with a subheading and numbers set to the right', async () => {
  const pieces = [
    ['Entry', 50, 700],
    ['Rent', 50, 685],
    ['Money that came back to us in the spring', 50, 670],
    ['Refund', 50, 655],
    ['Debit', 150, 700],
    ['900', 200, 685],
    ['Credit', 250, 700],
    ['900', 300, 655],
  ];
  const lines = await linesOf((page) => draw(page, pieces));
  expect([lines[0], lines[1], lines[3]]).toEqual([
    '| Entry | Debit | Credit |',
    '| Rent | 900 |  |',
    '| Refund |  | 900 |',
  ]);
});

it('reads a table that is turned on its side', async () => {
  const pieces = [
    ['In', 100, 50],
    ['Out', 100, 150],
    ['7', 115, 150],
  ];
  expect(await linesOf((page) => draw(page, pieces, { rotate: degrees(90) }))).toEqual(['| In | Out |', '|  | 7 |']);
});

it('reads columns of prose one after the other', async () => {
  const column = (side, x) => Array.from({ length: 6 }, (_, at) => [`Line ${at} on the ${side}`, x, 700 - 12 * at]);
  const pieces = [...column('left', 50), ...column('right', 300)];
  expect(await linesOf((page) => draw(page, pieces))).toEqual(pieces.map(([text]) => text));
});

it('puts form fields beside their labels, and gives comments and strike-outs', async () => {
  const lines = await linesOf((page, pdf) => {
    draw(page, [
      ['Wages', 50, 700],
      ['Married', 50, 680],
      ['$90', 50, 400],
    ]);
    const [wages, married] = [pdf.getForm().createTextField('f1'), pdf.getForm().createCheckBox('c1')];
    wages.setText('61,250');
    wages.addToPage(page, { x: 200, y: 697, width: 80, height: 14 });
    married.addToPage(page, { x: 200, y: 677, width: 10, height: 10 });
    married.check();
    const Rect = [48, 397, 70, 410];
    const annotations = [
      { Subtype: 'StrikeOut', Rect, QuadPoints: [48, 410, 70, 410, 48, 397, 70, 397] },
      { Subtype: 'Text', Rect, Contents: PDFString.of('Now $70') },
    ];
    for (const annotation of annotations) page.node.addAnnot(pdf.context.register(pdf.context.obj(annotation)));
  });
  expect(lines).toEqual([
    '| Wages | [Form field f1: 61,250] |',
    '| Married | [Form field c1: ☒ Yes] |',
    '$90',
    '[Struck out: "$90"]',
    '[Comment: Now $70]',
  ]);
});

it('names a page that holds only a drawing', async () =>
  expect(await linesOf('Plan', (page) => page.drawCircle({}))).toContain(
    '[Page 2, which holds only a drawing or a scan]',
  ));
