import type { JSX } from 'preact';
import { type Branding, LOGO_BARS } from '../../../src/site/branding.ts';

/** The logo and name, for an element of the class `brand`. */
export function Brand({ name, logo, logoTheme, showName }: Branding): JSX.Element {
  const hasName = showName || !logo;
  return (
    <>
      {logo ? (
        <img src={logo} alt={hasName ? '' : name} data-theme={logoTheme} />
      ) : (
        // Unlike an image, this takes the page's accent.
        <svg aria-hidden="true" viewBox="0 0 32 32" fill="var(--on-accent)">
          <rect width="32" height="32" rx="7" fill="var(--accent)" />
          <path d={LOGO_BARS.solid} />
          <path d={LOGO_BARS.faded} opacity=".45" />
        </svg>
      )}
      {hasName && <span>{name}</span>}
    </>
  );
}
