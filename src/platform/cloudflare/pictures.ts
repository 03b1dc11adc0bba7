import { initWasm, Resvg } from '@resvg/resvg-wasm';
import resvgModule from '@resvg/resvg-wasm/index_bg.wasm';
import type { PictureTools } from '../../http/sharing/preview-picture.ts';
import type { Fetcher } from './bindings.ts';

let started: Promise<void> | undefined;

/** Workers cannot run sharp, so resvg draws, as WebAssembly. It takes no memory until the first picture. */
export const pictureTools = (assets: Fetcher): PictureTools => ({
  readFile: async (path) =>
    new Uint8Array(await (await assets.fetch(new Request(`https://assets.invalid/${path}`))).arrayBuffer()),
  async svgToPng(svg) {
    started ??= initWasm(resvgModule);
    await started;
    const drawing = new Resvg(svg);
    const image = drawing.render();
    const png = new Uint8Array(image.asPng());
    image.free();
    drawing.free();
    return png;
  },
});
