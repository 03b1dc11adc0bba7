import { zipOf } from './documents.ts';

/* Office files written out as ECMA-376 has them, whole enough for LibreOffice to open. */

const OOXML = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${OOXML}/officeDocument/2006/relationships`;
const NAMESPACES = Object.entries({
  w: `${OOXML}/wordprocessingml/2006/main`,
  m: `${OOXML}/officeDocument/2006/math`,
  a: `${OOXML}/drawingml/2006/main`,
  p: `${OOXML}/presentationml/2006/main`,
  mc: `${OOXML}/markup-compatibility/2006`,
  r: RELATIONSHIPS,
})
  .map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`)
  .join(' ');

export const escaped = (text) =>
  String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

/**
 * A part is `[type, xml, links]`, where `links` holds further parts by the id that refers to them. A part of the type
 * `hyperlink` is an address.
 */
function packageOf(path, kind, main) {
  const files = {};
  const types = [];
  const link = (folder, name, parts) => {
    const links = Object.entries(parts).map(([id, [type, content, deeper = {}]]) => {
      const attributes = `Id="${id}" Type="${RELATIONSHIPS}/${type}"`;
      if (type === 'hyperlink') return `<Relationship ${attributes} Target="${content}" TargetMode="External"/>`;
      const [top, file] = name === '' ? path.split('/') : [folder, id.includes('.') ? id : `${id}.xml`];
      files[`${top}/${file}`] = content;
      types.push(
        `<Override PartName="/${top}/${file}" ContentType="application/vnd.openxmlformats-officedocument.${kind}.${name === '' ? MAIN_TYPES[kind] : type}+xml"/>`,
      );
      link(top, file, deeper);
      return `<Relationship ${attributes} Target="${name === '' ? path : file}"/>`;
    });
    if (links.length > 0)
      files[`${folder && `${folder}/`}_rels/${name}.rels`] =
        `<Relationships xmlns="${OOXML}/package/2006/relationships">${links.join('')}</Relationships>`;
  };
  link('', '', { main: ['officeDocument', ...main] });
  const links = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>';
  return zipOf({
    '[Content_Types].xml': `<Types xmlns="${OOXML}/package/2006/content-types">${links}${types.join('')}</Types>`,
    ...files,
  });
}

const MAIN_TYPES = {
  wordprocessingml: 'document.main',
  spreadsheetml: 'sheet.main',
  presentationml: 'presentation.main',
};

export const wordPart = (tag, content) => `<w:${tag} ${NAMESPACES}>${content}</w:${tag}>`;
export const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${escaped(text)}</w:t></w:r>`;
export const paragraph = (content, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;

export const field = (instruction, result) =>
  `<w:r><w:fldChar w:fldCharType="begin"/></w:r>${instruction.startsWith('<') ? instruction : `<w:r><w:instrText>${instruction}</w:instrText></w:r>`}` +
  `${result ? `<w:r><w:fldChar w:fldCharType="separate"/></w:r>${result}` : ''}<w:r><w:fldChar w:fldCharType="end"/></w:r>`;

export const listItem = (text, list, depth = 0) =>
  paragraph(run(text), `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`);

export const listLevel = (depth, format, pattern, more = '') =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${pattern}"/></w:lvl>`;

export const listOf = (id, definition, overrides = '') =>
  `<w:num w:numId="${id}"><w:abstractNumId w:val="${definition}"/>${overrides}</w:num>`;

/** `parts` gives the content of `styles`, `numbering`, `footnotes` and so on. */
export const wordFile = (body, parts = {}, links = {}) =>
  packageOf('word/document.xml', 'wordprocessingml', [
    wordPart('document', `<w:body>${body}</w:body>`),
    {
      ...Object.fromEntries(Object.entries(parts).map(([type, content]) => [type, [type, wordPart(type, content)]])),
      ...links,
    },
  ]);

const sheetPart = (tag, content) =>
  `<${tag} xmlns="${OOXML}/spreadsheetml/2006/main" ${NAMESPACES}>${content}</${tag}>`;

/** One sheet, named S. A cell's `s` is the place of its format in `formats`, from 1. */
export function excelFile(
  rows,
  { formats = [], before = '', after = '', workbook = ['', ''], links = {}, strings = [], styleSheet } = {},
) {
  const codes = formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${escaped(code)}"/>`).join('');
  const styles = formats.map((_, at) => `<xf numFmtId="${164 + at}" xfId="0" applyNumberFormat="1"/>`).join('');
  return packageOf('xl/workbook.xml', 'spreadsheetml', [
    sheetPart('workbook', `${workbook[0]}<sheets><sheet name="S" sheetId="1" r:id="sheet"/></sheets>${workbook[1]}`),
    {
      sheet: ['worksheet', sheetPart('worksheet', `${before}<sheetData>${rows}</sheetData>${after}`), links],
      styles: [
        'styles',
        sheetPart(
          'styleSheet',
          styleSheet ??
            `<numFmts>${codes}</numFmts><fonts><font/></fonts><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf numFmtId="0" xfId="0"/>${styles}</cellXfs>`,
        ),
      ],
      strings: ['sharedStrings', sheetPart('sst', strings.map((item) => `<si>${item}</si>`).join(''))],
    },
  ]);
}

export const slideFile = (shapes, links = {}, background = '') =>
  packageOf('ppt/presentation.xml', 'presentationml', [
    `<p:presentation ${NAMESPACES}><p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/></p:presentation>`,
    {
      slide: [
        'slide',
        `<p:sld ${NAMESPACES}><p:cSld>${background}<p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`,
        links,
      ],
    },
  ]);
