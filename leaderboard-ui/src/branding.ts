import { useEffect, useState } from 'preact/hooks';
import type { Branding } from '../../src/site/branding.ts';

const CHANGED = 'branding-changed';

let current: Branding = JSON.parse(document.getElementById('branding')?.textContent as string);

/** The site's name, logo and introduction. They come with the page, so there is nothing to wait for. */
export function useBranding(): Branding {
  const [branding, setBranding] = useState(current);
  useEffect(() => {
    const update = (): void => setBranding(current);
    addEventListener(CHANGED, update);
    return () => removeEventListener(CHANGED, update);
  }, []);
  return branding;
}

/** Shows what the operator has just saved, without loading the page again. */
export function showBranding(branding: Branding): void {
  current = branding;
  dispatchEvent(new Event(CHANGED));
}
