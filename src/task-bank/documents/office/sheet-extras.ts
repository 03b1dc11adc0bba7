import { joined, labelled } from '../notation.ts';
import { writeDrawing } from './drawings.ts';
import { asTyped } from './formulas.ts';
import type { OfficePart } from './package.ts';
import { richText, type Sheet } from './workbook.ts';
import { child, childrenOf, type Element, findAll, isTrue, NONE } from './xml.ts';

/** What a sheet holds besides its cells and drawings, a line for each. */
export function writeSheetExtras({ xml, part }: Sheet): string[] {
  const pane = child(xml, 'sheetViews', 'sheetView', 'pane').attributes;
  return [
    labelled('Merged cells', findAll(xml, 'mergeCell').map(rangeOf).join(', ')),
    ...part.allRelated('table').map(({ xml: table }) => {
      const columns = findAll(table, 'tableColumn').map(({ attributes }) => attributes.name);
      return `[Table ${table.attributes.displayName}, ${rangeOf(table)}: ${columns.join(', ')}]`;
    }),
    ...part
      .allRelated('pivotTable')
      .map(({ xml: pivot }) => labelled('Pivot table', rangeOf(child(pivot, 'location')))),
    labelled('Filter', rangeOf(child(xml, 'autoFilter'))),
    pane.state?.startsWith('frozen') ? `[Frozen: ${pane.ySplit ?? 0} rows, ${pane.xSplit ?? 0} columns]` : '',
    isTrue(child(xml, 'sheetProtection').attributes.sheet) ? '[The sheet is protected]' : '',
    ...findAll(xml, 'conditionalFormatting').map((rules) =>
      labelled(`Conditional format on ${rangeOf(rules)}`, childrenOf(rules, 'cfRule').map(writeRule).join('; ')),
    ),
    ...findAll(xml, 'dataValidation').map((rule) => labelled(`Validation on ${rangeOf(rule)}`, writeRule(rule))),
    ...findAll(xml, 'sparkline').map((line) => labelled(`Sparkline in ${rangeOf(line)}`, child(line, 'f').text)),
    ...findAll(xml, 'hyperlink').map((link) =>
      labelled(`Link in ${rangeOf(link)}`, part.addressOf(link.attributes['r:id']) ?? link.attributes.location),
    ),
    ...writeComments(part),
    ...child(xml, 'headerFooter').children.map(({ tag, text }) =>
      labelled(tag.endsWith('Header') ? 'Printed header' : 'Printed footer', writeHeader(text)),
    ),
    ...['oleObjects', 'controls'].map((tag) => writeDrawing(child(xml, tag), { part })),
    child(xml, 'picture') === NONE && child(xml, 'legacyDrawingHF') === NONE
      ? ''
      : '[It has a picture in its background or header]',
  ];
}

const rangeOf = (element: Element): string =>
  element.attributes.ref ?? element.attributes.sqref ?? child(element, 'sqref').text;

function writeRule(rule: Element): string {
  const { type, operator, prompt } = rule.attributes;
  const formulas = findAll(rule, 'formula', 'formula1', 'formula2', 'f').map((each) =>
    asTyped(child(each, 'f').text || each.text),
  );
  return joined(' ', [type, operator, formulas.join(', '), labelled('Prompt', prompt)]);
}

/** A thread is also saved as a note, for older versions of Excel. */
function writeComments(sheet: OfficePart): string[] {
  const threaded = childrenOf(sheet.related('threadedComment').xml, 'threadedComment');
  const withThread = new Set(threaded.map(rangeOf));
  return [
    ...findAll(sheet.related('comments').xml, 'comment')
      .filter((note) => !withThread.has(rangeOf(note)))
      .map((note) => labelled(`Comment on ${rangeOf(note)}`, richText(child(note, 'text')))),
    ...threaded.map((comment) => {
      const { parentId, done } = comment.attributes;
      const label = `${parentId ? 'Reply' : 'Comment'} on ${rangeOf(comment)}${isTrue(done) ? ', resolved' : ''}`;
      return labelled(label, child(comment, 'text').text);
    }),
  ];
}

const HEADER_CODES: Record<string, string> = {
  '&': '&',
  L: ' ',
  C: ' ',
  R: ' ',
  P: '[page number]',
  N: '[number of pages]',
  D: '[date]',
  T: '[time]',
  F: '[file name]',
  A: '[sheet name]',
};

/** The other codes set fonts, sizes and colours. */
const writeHeader = (text: string): string =>
  text.replace(/&("[^"]*"|K.{6}|\d+|.)/g, (_, code) => HEADER_CODES[code] ?? '');
