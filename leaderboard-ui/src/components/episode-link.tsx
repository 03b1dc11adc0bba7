import type { ComponentChildren, JSX } from 'preact';
import { episodePath } from '../../../src/http/pages.ts';
import { count } from '../format.ts';
import { href } from '../location.ts';

/** `board` is needed only where the address names another, or none. */
export function EpisodeLink(props: { number: number; board?: string; children?: ComponentChildren }): JSX.Element {
  const { number, board, children = count(number) } = props;
  return <a href={href(episodePath(number), board ? { board } : {})}>{children}</a>;
}
