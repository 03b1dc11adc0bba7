import { Buffer } from 'node:buffer';
import { zipSync } from 'fflate';
import type { PDFObject } from 'pdf-lib';
import { type Unpacked, unpack } from '../task-bank/documents/archive.ts';
import { textOf } from './file-view.ts';

const DEEPEST_ARCHIVE = 3;

/* Paths turn up as they are, escaped in JSON, in JSON within JSON, and in web addresses. */
const SLASH = String.raw`(?:\\{0,7}/|\\{1,8}|%2[Ff]|%5[Cc])`;
const WORD = String.raw`(?:[^\s/\\"'\`<>|:;,*?%()[\]{}]|%(?!2[Ff]|5[Cc])[\dA-Fa-f]{2}){1,128}`;
/** A path does not begin inside a word or a web address, but may follow an escape such as \n, or a colour code. */
const START = String.raw`(?:(?<![\w.\\-])|(?<=\\[nrt])|(?<=%[\dA-F]{2})|(?<=\[[\d;]{0,12}m))`;
const DRIVE = `(?:[A-Za-z](?::|%3A)|(?:${SLASH}(?:mnt|cygdrive))?${SLASH}[A-Za-z])`;
/** A name of several words is taken whole if the path goes on after it. */
const ON_WINDOWS = String.raw`${DRIVE}${SLASH}[Uu]sers(${SLASH})${WORD}(?:(?:[ ']${WORD}){1,3}(?=\1))?`;
const ON_UNIX = `(?:${SLASH}(?:var|export|usr))?${SLASH}(?:home|Users)${SLASH}${WORD}`;
const HOME_PATH = new RegExp(`${START}(?:${ON_WINDOWS}|${ON_UNIX})`, 'g');
/** Claude Code names a project's folder for its path, as in `-Users-ada-work`. */
const HOME_AS_NAME = /(?<![\w-])(?:[A-Z]-)?-(?:home|Users)-[\w.-]+/g;

/**
 * @example
 * withoutHomePaths('Saved /home/ada/work/memo.md'); // 'Saved ~/work/memo.md'
 */
export const withoutHomePaths = (text: string): string =>
  text.replace(HOME_PATH, '~').replace(HOME_AS_NAME, '-project');

const AUTHOR_ELEMENT =
  /(<((?:dc:creator|cp:lastModifiedBy|meta:initial-creator|meta:printed-by|meta:creator-initials|o:Author|o:LastAuthor|o:Company))(?:\s[^<>]{0,500})?(?<!\/)>)[\s\S]{0,2000}?(<\/\2>)/g;

/** Text formats keep their authors too: HTML, RTF, SVG and Office's XML. */
const withoutAuthorTags = (text: string): string =>
  text
    .replace(AUTHOR_ELEMENT, '$1$3')
    .replace(/<meta\s[^<>]{0,500}?name=["']?author\b[^<>]{0,500}>/gi, '')
    .replace(/\{\\(?:\*\\)?(?:author|operator|company|manager|atnauthor|atnid)\b[^{}]{0,500}\}/g, '');

/** The parts of an Office file that name people, and what in each does. The first group of a match is kept. */
const OFFICE_NAMES: [part: RegExp, names: RegExp][] = [
  [/^docProps\/app\.xml$/, /(<(?:Company|Manager)>)[^<]*/g],
  [/^docProps\/custom\.xml$/, /(<vt:(?:lpwstr|lpstr|bstr)>)[^<]*/g],
  [/^word\//, /(\sw\d*:(?:author|initials|userId)=")[^"]*/g],
  [/^xl\/comments/, /(<author>)[^<]*/g],
  [/^xl\/(?:persons|revisions|workbook)/, /(\s(?:displayName|userId|userName)="|absPath url=")[^"]*/g],
  [/^ppt\/(?:commentAuthors|authors|changesInfos)/, /(\s(?:name|initials|userId)=")[^"]*/g],
];

function cleanOfficePart(name: string, xml: string): string {
  // Excel also begins a note with its author's name.
  const signatures = /^xl\/comments/.test(name) ? [...xml.matchAll(/<author>([^<]+)/g)].slice(0, 100) : [];
  const unsigned = signatures.reduce((text, [, author]) => text.replaceAll(`>${author}:`, '>'), xml);
  return OFFICE_NAMES.reduce((text, [part, names]) => (part.test(name) ? text.replace(names, '$1') : text), unsigned);
}

/**
 * A copy of a file without home paths or its authors. Undefined for a damaged file, or a format whose hidden fields we
 * do not know, which must then not be shown.
 */
export const cleanCopy = (name: string, bytes: Uint8Array): Promise<Uint8Array | undefined> =>
  clean(name, bytes, 0, { entries: 0, bytes: 0 }).catch(() => undefined);

async function clean(name: string, bytes: Uint8Array, depth: number, unpacked: Unpacked): Promise<Uint8Array> {
  const opening = String.fromCharCode(...bytes.subarray(0, 4));
  if (opening === '%PDF') return cleanPdf(bytes);
  if (opening === '\x89PNG') return cleanPng(bytes);
  if (opening.startsWith('\xff\xd8\xff')) return cleanJpeg(bytes);
  if (opening === 'PK\x03\x04' && depth < DEEPEST_ARCHIVE) {
    const parts: [string, Uint8Array | [Uint8Array, { level: 0 }]][] = [];
    for (const [part, content] of unpack(bytes, unpacked)) {
      const copy = await clean(part, content, depth + 1, unpacked);
      // OpenDocument needs its first part uncompressed.
      parts.push([withoutHomePaths(`/${part}`).replace(/^\//, ''), part === 'mimetype' ? [copy, { level: 0 }] : copy]);
    }
    return zipSync(Object.fromEntries(parts), { mtime: '2000-01-02' });
  }
  const text = textOf(bytes);
  if (text !== undefined) {
    const cleaned = withoutHomePaths(withoutAuthorTags(depth > 0 ? cleanOfficePart(name, text) : text));
    if (cleaned === text) return bytes;
    return new TextEncoder().encode(cleaned.replace(/^(<\?xml[^>]{0,50}encoding=")UTF-16/i, '$1UTF-8'));
  }
  if (depth > 0 && /^(?:xl|ppt|word)\/printerSettings\/|^layout-cache$/.test(name)) return new Uint8Array();
  if (depth > 0 && /\.(?:odttf|fntdata|ttf|emf|wmf|gif)$/.test(name)) return bytes;
  throw new Error(`${name} is of an unknown format.`);
}

/** Keeps the chunks that draw the picture. */
function cleanPng(bytes: Uint8Array): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const kept = [bytes.subarray(0, 8)];
  for (let at = 8, type = ''; type !== 'IEND'; ) {
    const end = at + 12 + view.getUint32(at);
    type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (/^(?:IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|pHYs)$/.test(type)) kept.push(bytes.subarray(at, end));
    at = end;
  }
  return Buffer.concat(kept);
}

/** Drops comments, and the segments where cameras and editors write. */
function cleanJpeg(bytes: Uint8Array): Uint8Array {
  const [startOfScan, comment, adobeColours] = [0xda, 0xfe, 0xee];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const kept = [bytes.subarray(0, 2)];
  let at = 2;
  for (let marker = bytes[3]; marker !== startOfScan; marker = bytes[at + 1]) {
    const end = at + 2 + view.getUint16(at + 2);
    const isNote = marker === comment || (marker > 0xe0 && marker <= 0xef && marker !== adobeColours);
    if (!isNote) kept.push(bytes.subarray(at, end));
    at = end;
  }
  // Phones add more pictures, with notes of their own, after the end of the first.
  const end = bytes.findIndex((byte, index) => index > at && byte === 0xd9 && bytes[index - 1] === 0xff);
  return Buffer.concat([...kept, bytes.subarray(at, end < 0 ? undefined : end + 1)]);
}

/** Goes through every object, since a PDF that was saved twice still holds its first version. */
async function cleanPdf(bytes: Uint8Array): Promise<Uint8Array> {
  const { PDFArray, PDFDict, PDFDocument, PDFHexString, PDFName, PDFStream, PDFString } = await import('pdf-lib');
  const pdf = await PDFDocument.load(bytes, { updateMetadata: false, throwOnInvalidObject: true });
  const name = PDFName.of;
  const visit = (object: PDFObject): void => {
    if (object instanceof PDFArray) object.asArray().forEach(visit);
    if (!(object instanceof PDFDict)) return;
    if (object.has(name('EF'))) throw new Error('It holds other files.');
    const isComment = object.has(name('Rect')) && object.get(name('Subtype')) !== name('Widget');
    for (const key of ['Author', 'Metadata', 'PieceInfo', ...(isComment ? ['T'] : [])]) {
      const value = object.get(name(key));
      if (value && 'objectNumber' in value) pdf.context.delete(value as never);
      object.delete(name(key));
    }
    for (const [key, value] of object.entries()) {
      const text = value instanceof PDFString || value instanceof PDFHexString ? value.decodeText() : '';
      if (withoutHomePaths(text) === text) visit(value);
      else object.set(key, PDFHexString.fromText(withoutHomePaths(text)));
    }
  };
  const info = pdf.context.lookup(pdf.context.trailerInfo.Info);
  if (info instanceof PDFDict) visit(info);
  if (info instanceof PDFDict) for (const key of info.keys()) info.delete(key);
  for (const [reference, object] of pdf.context.enumerateIndirectObjects()) {
    const dictionary = object instanceof PDFStream ? object.dict : object;
    const isMetadata = dictionary instanceof PDFDict && dictionary.get(name('Type')) === name('Metadata');
    if (isMetadata) pdf.context.delete(reference);
    else visit(dictionary);
  }
  return pdf.save({ updateFieldAppearances: false });
}
