import { fileTypeFromBuffer } from 'file-type/core';
import sax from 'sax';
import { decodeText } from '../files/plain-text.ts';

const BITMAP_TYPES = ['image/png', 'image/apng', 'image/jpeg', 'image/webp'];
const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

/** The media type of a PNG, JPEG, WebP or SVG image, by its content. */
export async function logoTypeOf(bytes: Uint8Array): Promise<string | undefined> {
  const type = (await fileTypeFromBuffer(bytes).catch(() => undefined))?.mime;
  if (type && BITMAP_TYPES.includes(type)) return type;
  return isSvg(bytes) ? 'image/svg+xml' : undefined;
}

/** A browser draws an SVG only if it is well formed and names its namespace. */
function isSvg(bytes: Uint8Array): boolean {
  const parser = sax.parser(true, { xmlns: true });
  let root: sax.QualifiedTag | undefined;
  parser.onopentag = (tag) => {
    root ??= tag as sax.QualifiedTag;
  };
  // Illustrator declares its namespaces as entities.
  parser.ondoctype = (doctype) => {
    for (const [, name, value] of doctype.matchAll(/<!ENTITY\s+(\w+)\s+"([^"]{0,200})"/g))
      parser.ENTITIES[name] = value;
  };
  parser.onerror = (error) => {
    throw error;
  };
  try {
    parser.write(decodeText(bytes, 'The logo')).close();
  } catch {
    return false;
  }
  return root?.local === 'svg' && root.uri === SVG_NAMESPACE;
}
