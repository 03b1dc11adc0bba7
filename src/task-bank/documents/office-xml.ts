import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import type { Entries } from './archive.ts';

export interface Element {
  /** Without its prefix, which differs between the programs that write these files. */
  tag: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

type Parsed = Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  trimValues: false,
  parseTagValue: false,
  htmlEntities: true,
});

function elementOf(name: string, content: Parsed[], attributes: unknown = {}): Element {
  const children = content.flatMap(({ ':@': attributes, '#text': _, ...node }) =>
    Object.entries(node).map(([name, content]) => elementOf(name, content as Parsed[], attributes)),
  );
  const text = content.map((node) => node['#text'] ?? '').join('');
  return { tag: name.replace(/^.*:/, ''), attributes: attributes as Element['attributes'], children, text };
}

/** An entry that is not there is an empty document. */
export const xmlAt = (entries: Entries, path: string): Element =>
  elementOf('', parser.parse(new TextDecoder().decode(entries.get(path))));

export const findAll = ({ children }: Element, tag: string): Element[] =>
  children.flatMap((child) => (child.tag === tag ? child : findAll(child, tag)));

/** The paths of the entries that the one at `path` refers to, by the id of the reference. */
export function linksOf(entries: Entries, path: string): Map<string, string> {
  const { dir, base } = posix.parse(path);
  const links = findAll(xmlAt(entries, `${dir}/_rels/${base}.rels`), 'Relationship');
  return new Map(links.map(({ attributes: { Id, Target } }) => [Id, posix.resolve('/', dir, Target).slice(1)]));
}

function rawTextOf({ tag, children, text }: Element): string {
  if (tag === 't') return text;
  if (tag === 'br') return '\n';
  if (tag === 'Fallback') return '';
  if (tag === 'tr') return `${children.flatMap((cell) => (cell.tag === 'tc' ? textOf(cell) : [])).join(' | ')}\n`;
  return children.map(rawTextOf).join('') + (tag === 'p' || tag === 'comment' ? '\n' : '');
}

/** A line for each paragraph and each row of a table. */
export const textOf = (element: Element): string => rawTextOf(element).trim();
