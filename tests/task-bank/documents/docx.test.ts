import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { textOf, xlsxOf, zipOf } from '../../support/documents.ts';
import { field, listItem, listLevel, listOf, paragraph, run, wordFile, wordPart } from '../../support/office.ts';

const read = (...file) => textOf('a.docx', wordFile(...file));
const math = (tag, parts, settings = '') =>
  `<m:${tag}><m:${tag}Pr>${settings}</m:${tag}Pr>${Object.entries(parts)
    .map(([name, content]) => `<m:${name}>${symbols(content)}</m:${name}>`)
    .join('')}</m:${tag}>`;
const symbols = (text) => (text.startsWith('<') ? text : `<m:r><m:t>${text}</m:t></m:r>`);
const [SUPER, SUB] = ['superscript', 'subscript'].map((value) => `<w:vertAlign w:val="${value}"/>`);
const box = (text) => `<w:txbxContent>${paragraph(run(text))}</w:txbxContent>`;
const formField = (data) =>
  `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;

it.each([
  ['a complex field', run('See ') + field('REF _Ref1 \\h', run('Table 2')), 'See Table 2'],
  [
    'a field within an instruction',
    field(`<w:r><w:instrText>IF </w:instrText></w:r>${field('REF a', run('7'))}`, run('due')),
    'due',
  ],
  ['a field that was never updated', field('TOC \\o'), '[field with no saved result: TOC \\o]'],
  [
    'a field that is not closed',
    `<w:r><w:fldChar w:fldCharType="begin"/></w:r>${run('$900')}`,
    '[field that is not closed: $900]',
  ],
  ['an index entry', run('Rent') + field('XE "rent"'), 'Rent'],
  ['a page number', run('Page ') + field('PAGE', run('1')), 'Page [page number]'],
  ['a link', field('HYPERLINK "https://example.org/a"', run('source')), '[source](https://example.org/a)'],
  ['a ticked box', formField('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), '☒'],
  [
    'a drop-down list',
    formField('<w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/></w:ddList>'),
    'Yes',
  ],
  ['a content control', `<w:sdt><w:sdtPr/><w:sdtContent>${run('Acme')}</w:sdtContent></w:sdt>`, 'Acme'],
  [
    'an empty content control',
    `<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${run('Name')}</w:sdtContent></w:sdt>`,
    '[placeholder, not filled in: Name]',
  ],
  [
    'a text box, once',
    `<w:r><mc:AlternateContent><mc:Choice><w:drawing>${box('Note')}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box('Note')}</w:pict></mc:Fallback></mc:AlternateContent></w:r>`,
    '[Text box: Note]',
  ],
  [
    'scripts',
    run('10') + run('1', SUPER) + run('2', SUPER) + run(' t of H') + run('2', SUB) + run('O'),
    '10^12 t of H_(2)O',
  ],
  [
    'a strike-out that is turned off',
    run('$90 ', '<w:dstrike/>') + run('$70', '<w:strike w:val="0"/>'),
    '[struck out: $90] $70',
  ],
  [
    'a move',
    `<w:moveFrom>${run('a')}</w:moveFrom>${run(' b ')}<w:moveTo>${run('a')}</w:moveTo>`,
    '[moved away: a] b [moved here: a]',
  ],
  ['a former format', run('plain', '<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>'), 'plain'],
  [
    'signs of the Symbol font',
    `${run('5 ')}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run('g ')}${run('³', '<w:rFonts w:ascii="Symbol"/>')}`,
    '5 μg ≥',
  ],
  ['a character reference', '<w:r><w:t>&#x1F4C8; &amp;lt;</w:t></w:r>', '📈 &lt;'],
])('reads %s', async (_, content, text) => expect(await read(paragraph(content))).toBe(text));

it.each([
  [math('f', { num: 'a+b', den: '2c' }), '(a+b)/(2c)'],
  [symbols('2') + math('f', { num: '1', den: '4' }), '2(1/4)'],
  [math('sSup', { e: math('d', { e: '1+r' }), sup: 'n' }), '(1+r)^n'],
  [math('sSup', { e: 'x', sup: '2' }) + symbols('3'), 'x^2 3'],
  [math('rad', { deg: '3', e: '27' }), 'root(3, 27)'],
  [math('nary', { sub: 'i=1', sup: 'n', e: 'i' }, '<m:chr m:val="∑"/>'), '∑_(i=1)^n i'],
  [math('func', { fName: 'ln', e: 'x' }), 'ln x'],
])('writes the equation %# on one line', async (equation, text) =>
  expect(await read(paragraph(`<m:oMath>${equation}</m:oMath>`))).toBe(text),
);

it('numbers clauses through levels, restarts and styles', async () => {
  const levels =
    listLevel(0, 'upperRoman', '%1.', '<w:pStyle w:val="Article"/>') +
    listLevel(1, 'decimal', '%1.%2', '<w:isLgl/>') +
    listLevel(2, 'lowerLetter', '(%3)', '<w:lvlRestart w:val="0"/>');
  const numbering = `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum>${listOf(1, 0)}${listOf(2, 0, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>')}`;
  const styles =
    '<w:style w:styleId="Article"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>' +
    '<w:style w:styleId="Own"><w:basedOn w:val="Article"/></w:style>';
  const body = [
    paragraph(run('Terms'), '<w:pStyle w:val="Own"/>'),
    listItem('Rent', 1, 1),
    listItem('monthly', 1, 2),
    paragraph(`<w:del>${run('Gone')}</w:del>`, '<w:pStyle w:val="Article"/><w:rPr><w:del/></w:rPr>'),
    paragraph(run('Aside'), '<w:pStyle w:val="Article"/><w:numPr><w:numId w:val="0"/></w:numPr>'),
    listItem('Repairs', 1),
    listItem('Roof', 1, 1),
    listItem('yearly', 1, 2),
    listItem('Annex', 2),
    listItem('Signatures', 2),
  ];
  expect((await read(body.join(''), { numbering, styles })).split('\n')).toEqual([
    '# I. Terms',
    '  1.1 Rent',
    '    (a) monthly',
    '# [deleted: Gone]',
    '# Aside',
    'II. Repairs',
    '  2.1 Roof',
    '    (b) yearly',
    'IX. Annex',
    'X. Signatures',
  ]);
});

it('marks text that a style hides', async () => {
  const styles = '<w:style w:styleId="Draft"><w:rPr><w:vanish/></w:rPr></w:style>';
  expect(await read(paragraph(run('$900', '<w:rStyle w:val="Draft"/>')), { styles })).toBe('[hidden: $900]');
});

it('keeps values under their headings, past merged and missing cells', async () => {
  const cell = (text, format = '') => `<w:tc><w:tcPr>${format}</w:tcPr>${paragraph(run(text))}</w:tc>`;
  const control = `<w:sdt><w:sdtContent>${cell('Tax')}</w:sdtContent></w:sdt>`;
  const rows = [
    cell('Entry', '<w:vMerge w:val="restart"/>') + cell('Amount', '<w:gridSpan w:val="2"/>'),
    cell('', '<w:vMerge/>') + cell('In|out') + control,
    `<w:trPr><w:gridBefore w:val="2"/><w:del/></w:trPr>${cell('9')}`,
  ];
  expect(await read(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`)).toBe(
    '[Table]\n| Entry | Amount | [merged left] |\n| [merged up] | In\\|out | Tax |\n|  |  | 9 | [row: deleted]\n[End of table]',
  );
});

it('ties notes and threads of comments to their places, and names no author', async () => {
  const cite = (kind, id) => `<w:r><w:${kind}Reference w:id="${id}"/></w:r>`;
  const note = (kind, id, text) =>
    `<w:${kind} w:id="${id}" w:author="Agent"><w:p w14:paraId="P${id}">${run(text)}</w:p></w:${kind}>`;
  const section =
    '<w:sectPr><w:footerReference w:type="default" r:id="foot"/><w:headerReference w:type="first" r:id="head"/></w:sectPr>';
  const text = await read(
    paragraph(run('Rent') + cite('footnote', 7) + cite('endnote', 2) + cite('comment', 4)) + section,
    {
      footnotes: note('footnote', 7, 'Net.'),
      endnotes: note('endnote', 2, 'Lease.'),
      comments: note('comment', 4, 'Too high?') + note('comment', 5, 'No.'),
      commentsExtended: '<w15:commentEx w15:paraId="P5" w15:paraIdParent="P4" w15:done="1"/>',
    },
    {
      foot: ['footer', wordPart('ftr', paragraph(run('Private')))],
      head: ['header', wordPart('hdr', paragraph(run('Old')))],
    },
  );
  expect(text.split('\n')).toEqual([
    'Rent[footnote 1][endnote i][comment 1]',
    '[Footer: Private]',
    '[Header of the first page, hidden: Old]',
    '[footnote 1: Net.]',
    '[endnote i: Lease.]',
    '[comment 1: Too high?]',
    '[comment 2, a reply to comment 1, resolved: No.]',
  ]);
});

it('reads an embedded workbook, and names one that is long or damaged', async () => {
  const id = 'embeddings/a.xlsx';
  const holding = (bytes) =>
    read(paragraph(`<w:r><w:object><o:OLEObject r:id="${id}"/></w:object></w:r>`), {}, { [id]: ['package', bytes] });
  expect(await holding(await xlsxOf([[42]]))).toContain('A1: 42');
  expect(await holding(await xlsxOf([['x'.repeat(20_001)]]))).toMatch(
    /^\[Embedded object .*\]\n\[Not shown: it holds more than 20000/,
  );
  expect(await holding(Uint8Array.of(0, 255))).toContain('[Not shown: it is damaged');
});

it('reads a strict file in UTF-16, whatever its prefixes and the names of its parts', async () => {
  const link = `<w:hyperlink r:id="site">${run('source')}</w:hyperlink>`;
  const entries = Object.entries(
    unzipSync(wordFile(paragraph(link), {}, { site: ['hyperlink', 'https://example.org'] })),
  );
  const strict = entries.map(([path, bytes]) => {
    const xml = strFromU8(bytes)
      .replaceAll('schemas.openxmlformats.org/officeDocument/2006', 'purl.oclc.org/ooxml/officeDocument')
      .replace('xmlns:r=', 'xmlns:rel=')
      .replace('r:id', 'rel:id')
      .replace('Target="word/document.xml', 'Target="/Word/main%20part.xml');
    return [path.replace('document.xml', 'main part.xml'), Buffer.from(`\uFEFF${xml}`, 'utf16le')];
  });
  expect(await textOf('a.docx', zipOf(Object.fromEntries(strict)))).toBe('[source](https://example.org)');
});

it('refuses a document whose XML is cut short', () =>
  expect(read('<w:p><w:r><w:t>Half')).rejects.toThrow('cannot be read'));
