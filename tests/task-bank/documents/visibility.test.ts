import { rgb, setTextRenderingMode, TextRenderingMode } from 'pdf-lib';
import { describe, expect, it } from 'vitest';
import { PNG, pdfOf, textOf } from '../../support/documents.ts';
import { excelFile, paragraph, run, slideFile, wordFile } from '../../support/office.ts';

const [SEEN, COLOUR, SIZE] = ['Text', '[hidden by its colour: Text]', '[hidden by its size: Text]'];

/** The word, with the mark around it if it has one. */
const markedIn = async (name, bytes) => /\[hidden.*?Text\]+|Text(?! box)/.exec(await textOf(name, bytes))[0];

describe('in a document', () => {
  const text = (colour, more = '') => run('Text', `<w:color w:val="${colour}"/>${more}`);
  const shading = (fill) => `<w:shd w:val="clear" w:fill="${fill}"/>`;
  const white = paragraph(text('FFFFFF'));
  const table = (own, cell = '') =>
    `<w:tbl><w:tblPr>${own}</w:tblPr><w:tr><w:tc><w:tcPr>${cell}</w:tcPr>${white}</w:tc></w:tr></w:tbl>`;
  const styles = `<w:style w:styleId="Ghost"><w:rPr><w:color w:val="FEFEFE"/></w:rPr></w:style>
    <w:style w:styleId="Banded"><w:tblStylePr><w:tcPr>${shading('000080')}</w:tcPr></w:tblStylePr></w:style>`;

  it.each([
    ['white on paper', white, COLOUR],
    ['nearly white by its style', paragraph(run('Text'), '<w:pStyle w:val="Ghost"/>'), COLOUR],
    ['navy on navy', paragraph(text('000080'), shading('000080')), COLOUR],
    [
      'black under a black marker',
      paragraph(text('000000', '<w:highlight w:val="black"/>')),
      '[hidden by its colour: [highlighted: Text]]',
    ],
    ['white in a plain table', table(''), COLOUR],
    ['of one point', paragraph(run('Text', '<w:sz w:val="2"/>')), SIZE],
    ['small and grey', paragraph(text('D9D9D9', '<w:sz w:val="10"/>')), SEEN],
    ['white in a shaded cell', table('', shading('000080')), SEEN],
    ['white in a table whose style shades it', table('<w:tblStyle w:val="Banded"/>'), SEEN],
    ['white in a text box', paragraph(`<w:r><w:pict><w:txbxContent>${white}</w:txbxContent></w:pict></w:r>`), SEEN],
    ['white before a drawing', paragraph('<w:r><w:drawing><anchor behindDoc="1"/></w:drawing></w:r>') + white, SEEN],
  ])('text that is %s', async (_, body, shown) => {
    expect(await markedIn('a.docx', wordFile(body, { styles }))).toBe(shown);
  });
});

describe('in a workbook', () => {
  const WHITE = '<color rgb="FFFFFFFF"/>';
  const NAVY = '<patternFill patternType="solid"><fgColor rgb="FF000080"/></patternFill>';
  const after = '<conditionalFormatting sqref="C3 A1:A9"><cfRule type="colorScale"/></conditionalFormatting>';

  it.each([
    ['white on no fill', { font: WHITE }, COLOUR],
    ['white in the old palette', { font: '<color indexed="9"/>' }, COLOUR],
    ['navy on navy', { font: '<color rgb="FF000080"/>', fill: NAVY }, COLOUR],
    ['white in part', { item: `<r><t>A </t></r><r><rPr>${WHITE}</rPr><t>Text</t></r>` }, COLOUR],
    ['of one point', { font: '<sz val="1"/>' }, SIZE],
    ['white on navy', { font: WHITE, fill: NAVY }, SEEN],
    ['darkened white', { font: '<color rgb="FFFFFFFF" tint="-0.5"/>' }, SEEN],
    ['black in a white cell', { font: WHITE, item: '<r><rPr><color rgb="FF000000"/></rPr><t>Text</t></r>' }, SEEN],
    ['white under a conditional format', { font: WHITE, after }, SEEN],
    ['white in a format that turns it red', { font: WHITE, format: '[Red]@' }, SEEN],
  ])('text that is %s', async (_, { font = '', fill = '', format = 'General', item = '<t>Text</t>', after }, shown) => {
    const styleSheet = `<numFmts><numFmt numFmtId="164" formatCode="${format}"/></numFmts><fonts><font>${font}</font></fonts>
      <fills><fill>${fill}</fill></fills><cellXfs><xf numFmtId="164" fontId="0" fillId="0"/></cellXfs>`;
    const xlsx = excelFile('<row><c t="s"><v>0</v></c></row>', { styleSheet, strings: [item], after });
    expect(await markedIn('a.xlsx', xlsx)).toBe(shown);
  });
});

describe('on a slide', () => {
  const solid = (colour) => `<a:solidFill><a:srgbClr val="${colour}"/></a:solidFill>`;
  const frame = (x) => `<a:xfrm><a:off x="${x}" y="0"/><a:ext cx="900000" cy="900000"/></a:xfrm>`;
  const box = ({ colour = 'FFFFFF', fill = '', x = 0, size = 1800 } = {}) =>
    `<p:sp><p:spPr>${frame(x)}${fill}</p:spPr><p:txBody><a:p><a:r><a:rPr sz="${size}">${solid(colour)}</a:rPr><a:t>Text</a:t></a:r></a:p></p:txBody></p:sp>`;
  const band = (x) => `<p:sp><p:spPr>${frame(x)}${solid('000080')}</p:spPr></p:sp>`;
  const navy = `<p:bg><p:bgPr>${solid('000080')}</p:bgPr></p:bg>`;

  it.each([
    ['white, beside a band', band(2_000_000) + box(), '', COLOUR],
    ['navy on a navy slide', box({ colour: '000080' }), navy, COLOUR],
    ['navy in a navy box', box({ colour: '000080', fill: solid('000080') }), '', COLOUR],
    ['of one point', box({ colour: '000000', size: 100 }), '', SIZE],
    ['past the edge', box({ colour: '000000', x: 9_200_000 }), '', '[hidden off the slide: Text]'],
    ['across the edge', box({ colour: '000000', x: 9_000_000 }), '', SEEN],
    ['white on a band', band(500_000) + box(), '', SEEN],
    ['white on a navy slide', box(), navy, SEEN],
    ['white in a group', `<p:grpSp>${box({ x: 9_200_000 })}</p:grpSp>`, '', SEEN],
  ])('text that is %s', async (_, shapes, background, shown) => {
    expect(await markedIn('a.pptx', slideFile(shapes, {}, background))).toBe(shown);
  });
});

describe('in a PDF', () => {
  const white = { color: rgb(1, 1, 1) };
  const area = { x: 40, y: 690, width: 200, height: 40 };
  const noInk = (page) => page.pushOperators(setTextRenderingMode(TextRenderingMode.Invisible));
  const scan = async (page, pdf) => {
    page.drawImage(await pdf.embedPng(new Uint8Array(PNG)), area);
    noInk(page);
  };

  it.each([
    ['white on paper', white, () => {}, COLOUR],
    ['white on a white box', white, (page) => page.drawRectangle({ ...area, ...white }), COLOUR],
    ['white, far from a band', white, (page) => page.drawRectangle({ ...area, y: 100 }), COLOUR],
    ['white, running on from black', white, (page) => page.drawText('A', { x: 42, y: 700, size: 10 }), COLOUR],
    ['drawn with no ink', {}, noInk, COLOUR],
    ['of one point', { size: 1 }, () => {}, SIZE],
    ['white on a band', white, (page) => page.drawRectangle(area), SEEN],
    ['the text layer of a scan', {}, scan, SEEN],
  ])('text that is %s', async (_, look, drawFirst, shown) => {
    const bytes = await pdfOf(async (page, pdf) => {
      await drawFirst(page, pdf);
      page.drawText('Text', { x: 50, y: 700, size: 10, ...look });
    });
    expect(await markedIn('a.pdf', bytes)).toBe(shown);
  });
});
