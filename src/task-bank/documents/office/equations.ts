import { grouped, labelled } from '../notation.ts';
import { child, childrenOf, type Element, isOn, valueAt } from './xml.ts';

/** An Office Math equation on one line, such as `(a+b)/2`, `10^3` or `√81` (ECMA-376, part 1, 22.1). */
export function writeEquation(element: Element): string {
  const { tag } = element;
  const part = (name: string): string => writeEquation(child(element, name));
  const all = (name: string, parent = element): string[] => childrenOf(parent, name).map(writeEquation);
  const setting = (name: string): string | undefined => valueAt(element, `${tag}Pr`, name);
  const script = (sign: string, name: string): string => part(name) && sign + operand(part(name));
  const scripts = (): string => script('_', 'sub') + script('^', 'sup');
  switch (tag) {
    case 't':
    case 'delText':
      return element.text;
    case 'f':
      return setting('type') === 'noBar'
        ? `${operand(part('num'))} over ${operand(part('den'))}`
        : `${operand(part('num'))}/${operand(part('den'))}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return operand(part('e')) + scripts();
    case 'sPre':
      return `(${scripts()})${operand(part('e'))}`;
    case 'rad':
      return part('deg') ? `root(${part('deg')}, ${part('e')})` : `√${operand(part('e'))}`;
    case 'nary':
      return `${setting('chr') ?? '∫'}${scripts()} ${operand(part('e'))}`;
    case 'd':
      return (setting('begChr') ?? '(') + all('e').join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')');
    case 'func':
      return `${part('fName')} ${operand(part('e'))}`;
    case 'limLow':
      return part('e') + script('_', 'lim');
    case 'limUpp':
      return part('e') + script('^', 'lim');
    case 'acc':
      return operand(part('e')) + (setting('chr') ?? '\u0302');
    case 'bar':
      return `${setting('pos') === 'top' ? 'overline' : 'underline'}(${part('e')})`;
    case 'groupChr':
      return `${setting('chr') ?? '⏟'}(${part('e')})`;
    case 'm':
      return `matrix(${childrenOf(element, 'mr')
        .map((row) => all('e', row).join(', '))
        .join('; ')})`;
    case 'eqArr':
      return all('e').join('; ');
    case 'oMathPara':
      return all('oMath').join('\n');
    case 'phant':
      return child(element, 'phantPr', 'show').tag && !isOn(child(element, 'phantPr', 'show')) ? '' : part('e');
    case 'ins':
      return labelled('inserted', sequence(element));
    case 'del':
      return labelled('deleted', sequence(element));
    default:
      return tag.endsWith('Pr') ? '' : sequence(element);
  }
}

const operand = (text: string): string => (/^\([^()]*\)$/.test(text) ? text : grouped(text));

const OPEN_ENDED = /^(f|sSup|sSub|sSubSup|rad|nary|func|limLow|limUpp)$/;

/** Keeps neighbours apart where they would read as one: 2 and 1/4 are not 21/4. */
function sequence({ children }: Element): string {
  const pieces = children.map((each) => ({ tag: each.tag, text: writeEquation(each) })).filter(({ text }) => text);
  return pieces
    .map(({ tag, text }, at) => {
      const before = /[\p{L}\d)]$/u.test(pieces[at - 1]?.text ?? '');
      const after = /^[\p{L}\d(√]/u.test(pieces[at + 1]?.text ?? '');
      if (tag === 'f' && (before || after)) return `(${text})`;
      if (!OPEN_ENDED.test(tag)) return text;
      return (before && /^\d/.test(text) ? ' ' : '') + text + (after ? ' ' : '');
    })
    .join('');
}
