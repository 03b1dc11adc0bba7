import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const fromBase64 = (text: string): Blob =>
  new Blob([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))]);

/** On a canvas, since the content security policy allows no data: URL. A string is the image in base64. */
export function Picture({
  image,
  label = 'A plot from the notebook',
}: {
  image: string | Blob;
  label?: string;
}): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [damaged, setDamaged] = useState<string | Blob>();
  useEffect(() => {
    createImageBitmap(typeof image === 'string' ? fromBase64(image) : image).then(
      (picture) => {
        if (!canvas.current) return;
        [canvas.current.width, canvas.current.height] = [picture.width, picture.height];
        canvas.current.getContext('2d')?.drawImage(picture, 0, 0);
      },
      () => setDamaged(image),
    );
  }, [image]);
  if (damaged === image) return <p class="empty">This is no picture that the browser can read.</p>;
  return <canvas ref={canvas} role="img" aria-label={label} />;
}
