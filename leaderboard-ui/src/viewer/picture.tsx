import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** On a canvas, since the content security policy allows no data: URL. */
export function Picture({ base64 }: { base64: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    createImageBitmap(new Blob([bytes])).then((picture) => {
      if (!canvas.current) return;
      [canvas.current.width, canvas.current.height] = [picture.width, picture.height];
      canvas.current.getContext('2d')?.drawImage(picture, 0, 0);
    });
  }, [base64]);
  return <canvas ref={canvas} role="img" aria-label="A plot from the notebook" />;
}
