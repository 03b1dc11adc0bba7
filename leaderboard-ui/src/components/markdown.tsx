import MarkdownIt from 'markdown-it';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import './markdown.css';

/** HTML stays text, an image stays a link, and only web links are made. So nothing runs, and nothing is fetched. */
const renderer = new MarkdownIt({ html: false, breaks: true }).disable('image');
renderer.validateLink = (url) => /^https?:\/\//i.test(url);
renderer.core.ruler.push('fit_the_page', ({ tokens }) => {
  for (const token of tokens.flatMap((block) => [block, ...(block.children ?? [])])) {
    if (token.type === 'link_open') token.attrs?.push(['target', '_blank'], ['rel', 'noopener noreferrer']);
    // The page has headings of its own, whose order these would break.
    if (token.type === 'heading_open') token.attrSet('class', `markdown-${token.tag}`);
    if (token.type.startsWith('heading_')) token.tag = 'p';
  }
});

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(() => renderer.render(text), [text]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}

/** A long line that stops in mid-sentence, before one that begins no list or table. */
const HARD_WRAP = /(?<=.{79}[^.:!?|\s])\n *(?![-*+•#>|\s]|\d+[.)] )/g;

/** Markdown that keeps its author's line breaks, but joins lines that an editor hard-wrapped. */
export function Passage({ text }: { text: string }): JSX.Element {
  return <Markdown text={text.includes('```') ? text : text.replace(HARD_WRAP, ' ')} />;
}
