import { html } from 'hono/html';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { Refusal } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { PUBLIC_HEADERS } from '../headers.ts';
import { KIND_NOTICES, type Slice } from '../pages.ts';
import type { Reply } from '../reply.ts';
import type { Html } from './board-html.ts';
import { PICTURE, pictureSvg } from './picture-svg.ts';
import { readShownBoard, type SharingRequest, type ShownBoard } from './shown-board.ts';
import { FONT_FILES } from './styles.ts';
import type { SvgText } from './svg-text.ts';

export const PICTURE_PATH = '/preview.png';

/** Each is about 50 kB. */
const PICTURES_KEPT = 50;
const MOST_WAITING = 20;

type Png = Uint8Array<ArrayBuffer>;

/** What the platform supplies for drawing. */
export interface PictureTools {
  /** A file of the built site, by its path there. */
  readFile(path: string): Promise<Uint8Array>;
  svgToPng(svg: string): Promise<Png>;
}

/** The pictures of link previews. They are drawn one at a time, and kept until anything that they show changes. */
export class PreviewPictures {
  readonly #tools: PictureTools;
  readonly #drawn = new LRUCache<string, Promise<Png>>({ max: PICTURES_KEPT });
  readonly #oneAtATime = pLimit(1);
  #text: SvgText | undefined;

  constructor(tools: PictureTools) {
    this.#tools = tools;
  }

  async reply(request: SharingRequest, origin: string): Promise<Reply> {
    const shown = await readShownBoard(request, PICTURE.rows);
    const { host } = new URL(origin);
    const key = sha256(JSON.stringify([host, { ...shown, site: shown.site.revision }]));
    let png = this.#drawn.get(key);
    if (!png) {
      request.access.checkRateLimit();
      if (this.#oneAtATime.pendingCount >= MOST_WAITING)
        throw new Refusal('unavailable', 'Too many pictures are being drawn. Try again in a moment.');
      png = this.#oneAtATime(() => this.#draw(shown, host));
      this.#drawn.set(key, png);
      png.catch(() => this.#drawn.delete(key));
    }
    const headers = { ...PUBLIC_HEADERS, 'content-type': 'image/png', etag: `"${key.slice(0, 24)}"` };
    return { status: 200, headers, body: await png };
  }

  /** The font library loads with the first picture, so that commands start quickly. */
  async #draw(shown: ShownBoard, host: string): Promise<Png> {
    const { SvgText } = await import('./svg-text.ts');
    this.#text ??= new SvgText(await Promise.all(FONT_FILES.map((name) => this.#tools.readFile(`assets/${name}`))));
    return this.#tools.svgToPng(pictureSvg(shown, host, this.#text));
  }
}

/** The tags that give a page's preview the picture of a public board. Chat apps keep a picture by its address, hence `v`. */
export function pictureTags(origin: string, site: { revision: string }, view: BoardView, slice: Slice): Html {
  const { board, sequence, settings } = view;
  const v = sha256(JSON.stringify([sequence, settings.title, site.revision])).slice(0, 8);
  const kind = KIND_NOTICES[settings.kind]?.label.toLowerCase();
  const alt = `A bar chart of the leading agents in ${settings.title}${slice.release ? `, release ${slice.release}` : ''}${kind ? ` (${kind})` : ''}`;
  return html`<meta property="og:image" content="${origin}${PICTURE_PATH}?${String(new URLSearchParams({ board, ...slice, v }))}">
    <meta property="og:image:type" content="image/png">
    <meta property="og:image:width" content="${PICTURE.width}">
    <meta property="og:image:height" content="${PICTURE.height}">
    <meta property="og:image:alt" content="${alt}">
    <meta name="twitter:image:alt" content="${alt}">
    <meta name="twitter:card" content="summary_large_image">`;
}
