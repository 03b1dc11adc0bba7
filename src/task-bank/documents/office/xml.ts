import sax from 'sax';

/** Names have no prefix, since prefixes differ between programs, and namespaces between strict and transitional files. */
export interface Element {
  tag: string;
  /** One that refers to another part keeps `r:`, as `r:id`, since an element may have a plain `id` too. */
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

/** Handlers by tag. Each gets its elements as they are parsed, and they are left out of the tree to save memory. */
export type Handlers = Record<string, (element: Element) => void>;

const emptyElement = (tag = ''): Element => ({ tag, attributes: {}, children: [], text: '' });

/** Stands for an element that is not there, so that look-ups can be chained. */
export const NONE = emptyElement();

const ENCODINGS: Record<number, string> = { 255: 'utf-16le', 254: 'utf-16be' };

/** The root element. Of content that is saved in several versions, as text boxes are, only the first is kept. */
export function parseXml(bytes: Uint8Array, handlers: Handlers = {}): Element {
  const open = [emptyElement()];
  const linkPrefixes = new Set(['r']);
  const parser = sax.parser(true);
  parser.onerror = ({ message }) => {
    throw new Error(message.split('\n')[0]);
  };
  parser.onopentag = ({ name, attributes }) => {
    const element = emptyElement(name.slice(name.indexOf(':') + 1));
    for (const [qualified, value] of Object.entries(attributes as Record<string, string>)) {
      const [prefix, local = prefix] = qualified.split(':');
      if (prefix !== 'xmlns')
        element.attributes[prefix !== local && linkPrefixes.has(prefix) ? `r:${local}` : local] = value;
      else if (value.endsWith('/relationships')) linkPrefixes.add(local);
    }
    open.push(element);
  };
  parser.ontext = parser.oncdata = (text) => {
    open[open.length - 1].text += text;
  };
  parser.onclosetag = () => {
    const element = open.pop() ?? NONE;
    const { children } = open[open.length - 1];
    if (Object.hasOwn(handlers, element.tag)) handlers[element.tag](element);
    else if (element.tag !== 'AlternateContent') children.push(element);
    else
      for (const chosen of element.children.find((version) => version.children[0])?.children ?? [])
        children.push(chosen);
  };
  parser.write(new TextDecoder(ENCODINGS[bytes[0]]).decode(bytes)).close();
  return open[0].children[0] ?? NONE;
}

/** The first child of each tag in turn. */
export const child = (element: Element, ...path: string[]): Element =>
  path.reduce((parent, tag) => parent.children.find((each) => each.tag === tag) ?? NONE, element);

export const childrenOf = ({ children }: Element, tag: string): Element[] =>
  children.filter((each) => each.tag === tag);

/** The outermost descendants that have one of the tags. */
export const findAll = ({ children }: Element, ...tags: string[]): Element[] =>
  children.flatMap((each) => (tags.includes(each.tag) ? each : findAll(each, ...tags)));

export const find = (element: Element, ...tags: string[]): Element => findAll(element, ...tags)[0] ?? NONE;

/** The `val` of a descendant, which is how most properties are saved. */
export const valueAt = (element: Element, ...path: string[]): string | undefined =>
  child(element, ...path).attributes.val;

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true' || value === 'on';

/** A property such as `<b/>` is on unless its `val` turns it off. */
export const isOn = (property: Element): boolean => property !== NONE && isTrue(property.attributes.val ?? '1');

export const indexBy = (elements: Element[], attribute: string): Map<string | undefined, Element> =>
  new Map(elements.map((element) => [element.attributes[attribute], element]));
