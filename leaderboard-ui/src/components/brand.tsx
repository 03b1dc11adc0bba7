import type { JSX } from 'preact';
import type { Branding } from '../../../src/site/branding.ts';
import builtInLogo from '../logo.svg';

/** The logo and name, for an element of the class `brand`. */
export function Brand({ name, logo, logoTheme, showName }: Branding): JSX.Element {
  const hasName = showName || !logo;
  return (
    <>
      {logo ? (
        <img src={logo} alt={hasName ? '' : name} data-theme={logoTheme} />
      ) : (
        // Unlike an image, this takes the page's accent.
        <svg aria-hidden="true">
          <use href={`${builtInLogo}#logo`} />
        </svg>
      )}
      {hasName && <span>{name}</span>}
    </>
  );
}
