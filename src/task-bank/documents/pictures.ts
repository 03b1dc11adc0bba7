import sharp from 'sharp';
import { DOCUMENT_LIMITS } from './content.ts';

/** Models scale larger pictures down themselves. */
const SCALED = { width: 2_000, height: 2_000, fit: 'inside', withoutEnlargement: true } as const;

// A file's pictures are each seen once, and the cache would lie outside the reader's limit on memory.
sharp.cache(false);

export interface Pixels {
  data: Uint8ClampedArray;
  width: number;
  height: number;
  channels: 1 | 3 | 4;
}

export const pngOf = ({ data, width, height, channels }: Pixels): Promise<Uint8Array> =>
  sharp(data, { raw: { width, height, channels } }).resize(SCALED).png().toBuffer();

export const tiffToPng = (bytes: Uint8Array): Promise<Uint8Array> => sharp(bytes).resize(SCALED).png().toBuffer();

/** The picture as it is, or scaled down in the same format if a provider would refuse its size. */
export async function withinPixelLimit(bytes: Uint8Array): Promise<Uint8Array> {
  const { width, height } = await sharp(bytes).metadata();
  if (Math.max(width, height) <= DOCUMENT_LIMITS.imagePixels) return bytes;
  // A long screenshot keeps as much of its short side as it can.
  const scale = Math.min(
    DOCUMENT_LIMITS.imagePixels / Math.max(width, height),
    SCALED.width / Math.sqrt(width * height),
  );
  const side = Math.floor(Math.max(width, height) * scale);
  return sharp(bytes)
    .autoOrient()
    .resize({ ...SCALED, width: side, height: side })
    .toBuffer();
}
