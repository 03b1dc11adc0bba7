import { expect, it } from 'vitest';
import { extract } from '../../../src/task-bank/documents/extract.ts';
import { textOf } from '../../support/documents.ts';
import { escaped, excelFile } from '../../support/office.ts';

const linesOf = async (...file) => (await textOf('a.xlsx', excelFile(...file))).split('\n').slice(1);
const ON_OPENING = { workbook: ['', '<calcPr fullCalcOnLoad="1"/>'] };

it.each([
  [4199.6, '$#,##0', '$4,200 (exactly 4199.6)'],
  [-1200.5, '#,##0.00_);[Red](#,##0.00)', '(1,200.50)'],
  [0.125, '0.0%', '12.5%'],
  [0.1256, '0%', '13% (exactly 0.1256)'],
  [2_500_000, '0.0,,"M"', '2.5M (exactly 2500000)'],
  [0.1 + 0.2, 'General', '0.3'],
  [7, ';;;', '[hidden by its format: 7]'],
  [46083.75, 'd mmm', '2 Mar (2026-03-02 18:00:00)'],
  [1.5625, 'h:mm', '13:30 (exactly 1.5625)'],
  [-1, 'yyyy-mm-dd', '###### (exactly -1)'],
])('shows %s in the format %s', async (value, format, shown) =>
  expect(await linesOf(`<row><c s="1"><v>${value}</v></c></row>`, { formats: [format] })).toEqual([`A1: ${shown}`]),
);

it('reads dates from 1904 and in ISO 8601, and leaves durations alone', async () => {
  const row = '<row><c s="1"><v>0</v></c><c s="2"><v>1.5</v></c><c s="1" t="d"><v>2026-03-02T00:00:00Z</v></c></row>';
  expect(
    await linesOf(row, { formats: ['yyyy-mm-dd', '[h]:mm'], workbook: ['<workbookPr date1904="1"/>', ''] }),
  ).toEqual(['A1: 1904-01-01 | B1: 36:00 | C1: 2026-03-02']);
});

it.each([
  ['$A1+A$1+$A$1+Z9', '$A3+B$1+$A$1+AA11'],
  ['LOG10(A1)+1E5+Q1_total+TAX2026000', 'LOG10(B3)+1E5+Q1_total+TAX2026000'],
  ['SUM(A:A,$B:C,1:$2)', 'SUM(B:B,$B:D,3:$2)'],
  ['"A1 ""B2"""&\'It\'\'s Q1\'!A1&Jan:Mar!A1', '"A1 ""B2"""&\'It\'\'s Q1\'!B3&Jan:Mar!B3'],
  ['Sales[[#This Row],[Q1]]*[1]Rates!A1', 'Sales[[#This Row],[Q1]]*[1]Rates!B3'],
  ['_xlfn._xlws.SORT(_xlfn.ANCHORARRAY(A1))&"_xlfn.x"', 'SORT(B3#)&"_xlfn.x"'],
])('copies the shared formula %s one column right and two rows down', async (formula, copy) => {
  const rows = `<row><c r="D1"><f t="shared" si="3">${escaped(formula)}</f><v>1</v></c></row><row r="3"><c r="E3"><f t="shared" si="3"/><v>0</v></c></row>`;
  expect((await linesOf(rows))[1]).toBe(`E3: =${copy} → 0`);
});

it('shows array formulas and data tables as Excel does', async () => {
  const formulas = [
    '<c><f t="array" ref="A1:A2">X1:X2*2</f>',
    '<c cm="1"><f t="array" ref="B1:B2">_xlfn.UNIQUE(X:X)</f>',
    '<c><f t="dataTable" ref="C1:D2" dt2D="1" r1="X1" r2="X2"/>',
  ];
  expect(await linesOf(`<row>${formulas.map((start) => `${start}<v>1</v></c>`).join('')}</row>`)).toEqual([
    'A1: {=X1:X2*2} (fills A1:A2) → 1 | B1: =UNIQUE(X:X) (fills B1:B2) → 1 | C1: {=TABLE(X1,X2)} (fills C1:D2) → 1',
  ]);
});

it('takes no placeholder for a result, in any cell that a formula fills', async () => {
  const rows = '<row><c><f t="array" ref="A1:A2">X1:X2</f><v>0</v></c></row><row><c><v>0</v></c><c><v>0</v></c></row>';
  expect((await linesOf(rows, ON_OPENING))[1]).toMatch(/^A2: \(not worked out.*\) \| B2: 0$/);
});

it.each([
  ['a stale result', '<v>5</v>', {}, '<f>X1</f><v>7</v>', '5 (as saved; recalculated: 7)'],
  [
    'a stale result that Excel would replace',
    '<v>5</v>',
    ON_OPENING,
    '<f>X1</f><v>7</v>',
    '7 (recalculated; saved: 5)',
  ],
  ['an error that only LibreOffice finds', '<v>5</v>', {}, '<f>X1</f><v>#VALUE!</v>', '5'],
  ['no result', '<v/>', {}, '<f>X1</f><v>7</v>', '7 (recalculated)'],
  ['the same result', '<v>7</v>', ON_OPENING, '<f>X1</f><v>7.0000000001</v>', '7'],
  ['a function that LibreOffice lacks', '<v>5</v>', ON_OPENING, '<f>IFERROR(_xlfn.xlookup(X1),0)</f><v>0</v>', '5'],
])('weighs %s against the recalculation', async (_, saved, options, fresh, shown) => {
  const copies = new Map([['a.xlsx', excelFile(`<row><c>${fresh}</c></row>`)]]);
  const { parts } = await extract('a.xlsx', excelFile(`<row><c><f>X1</f>${saved}</c></row>`, options), copies);
  expect(parts[0].text.split('\n')[1]).toBe(`A1: =X1 → ${shown}`);
});

it.each([
  ['SUBTOTAL(109,[Units])', '(not worked out'],
  ['Sales[[#This Row],Units]*2', '(not worked out'],
  ['Sales[[#This Row],[Units]]/SUM(Sales[Units])&"["', '#NAME? (recalculated)'],
])("takes LibreOffice's error in %s only if it can read the reference", async (formula, shown) => {
  const copies = new Map([['a.xlsx', excelFile('<row><c t="e"><f>X1</f><v>#NAME?</v></c></row>')]]);
  const { parts } = await extract(
    'a.xlsx',
    excelFile(`<row><c><f>${escaped(formula)}</f><v>0</v></c></row>`, ON_OPENING),
    copies,
  );
  expect(parts[0].text).toContain(`A1: =${formula} → ${shown}`);
});

it('reads rich text without its phonetic guide', async () => {
  const strings = [
    '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r><r><t>_x000A_m</t></r><rPh><t>guide</t></rPh>',
  ];
  expect(await linesOf('<row><c t="s"><v>0</v></c></row>', { strings })).toEqual(['A1: 10^6<br>m']);
});

it('gives merged cells, rules, threads, notes and names', async () => {
  const note = (cell, text) => `<comment ref="${cell}"><text><t>${text}</t></text></comment>`;
  const lines = await linesOf('<row><c><v>1</v></c></row>', {
    after:
      '<mergeCells><mergeCell ref="A1:C1"/></mergeCells><conditionalFormatting sqref="A:A"><cfRule type="cellIs" operator="lessThan"><formula>0</formula></cfRule></conditionalFormatting>' +
      '<dataValidations><dataValidation type="list" sqref="B2"><formula1>"Yes,No"</formula1></dataValidation></dataValidations><headerFooter><oddFooter>&amp;L&amp;"Arial"&amp;9R&amp;&amp;D &amp;P</oddFooter></headerFooter>',
    workbook: ['', '<definedNames><definedName name="all">S!$A$1:$XFD$1048576</definedName></definedNames>'],
    links: {
      notes: ['comments', `<comments>${note('A1', 'For older versions')}${note('B1', 'Check')}</comments>`],
      threads: [
        'threadedComment',
        '<t><threadedComment ref="A1"><text>Why?</text></threadedComment><threadedComment ref="A1" parentId="1"><text>Tax.</text></threadedComment></t>',
      ],
    },
  });
  expect(lines).toEqual([
    'A1: 1',
    '[Merged cells: A1:C1]',
    '[Conditional format on A:A: cellIs lessThan 0]',
    '[Validation on B2: list "Yes,No"]',
    '[Comment on B1: Check]',
    '[Comment on A1: Why?]',
    '[Reply on A1: Tax.]',
    '[Printed footer: R&D [page number]]',
    '[Name all] S!$A$1:$XFD$1048576',
  ]);
});

it('draws a chart that has no saved data from its cells', async () => {
  const chart =
    "<chartSpace><chart><plotArea><pieChart><ser><val><numRef><f>'S'!$A:$A</f></numRef></val></ser></pieChart></plotArea></chart></chartSpace>";
  const links = {
    drawing: [
      'drawing',
      '<wsDr><absoluteAnchor><chart r:id="chart"/></absoluteAnchor></wsDr>',
      { chart: ['chart', chart] },
    ],
  };
  expect(await linesOf('<row><c><v>4</v></c></row><row r="3"><c><v>6</v></c></row>', { links })).toContain(
    'point 1: 4 | (1 empty) | point 3: 6',
  );
});
