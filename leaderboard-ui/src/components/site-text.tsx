import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useBranding } from '../branding.ts';
import { href } from '../location.ts';

/** One of the operator's texts. The server has made safe HTML of its Markdown. */
export function SiteText({ html }: { html: string }): JSX.Element | null {
  return html ? <div class="site-text" dangerouslySetInnerHTML={{ __html: html }} /> : null;
}

/** The first lines of the introduction, so that the leaders stay on the first screen. */
export function Introduction(): JSX.Element {
  const { introduction } = useBranding();
  const holder = useRef<HTMLDivElement>(null);
  const [isCut, setIsCut] = useState(false);
  useLayoutEffect(() => {
    const text = holder.current?.firstElementChild as Element;
    const measure = (): void => setIsCut(text.scrollHeight > text.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(text);
    return () => observer.disconnect();
  }, [introduction]);
  return (
    <div ref={holder} class="introduction">
      <SiteText html={introduction} />
      {isCut && (
        <a href={href('/about')} aria-label="More about this site">
          More
        </a>
      )}
    </div>
  );
}
