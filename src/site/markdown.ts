import MarkdownIt, { type Token } from 'markdown-it';
import { Refusal } from '../core/errors.ts';

export interface MarkdownOptions {
  /** The level that the text's highest headings take, such as 2 under a page's `<h1>`. */
  topHeading: number;
  /** The heading that the page already gives the text. A first heading that repeats it is dropped. */
  title?: string;
  /** Keeps single line breaks, as a postal address needs. */
  breaks?: boolean;
}

const SCHEME = /^\s*([a-z][a-z\d+.-]*):/i;
const SAFE_SCHEMES = ['http', 'https', 'mailto', 'tel'];
/** Far more than ordinary text of the greatest length gives. */
const MOST_HTML = 500_000;

/**
 * HTML that is safe to put in a page. Raw HTML stays text, and only web, mail, phone and relative links are made.
 *
 * @example
 * renderMarkdown('# Rules\n\nBe *fair*.', { topHeading: 2 }); // '<h2>Rules</h2>\n<p>Be <em>fair</em>.</p>\n'
 */
export function renderMarkdown(text: string, { topHeading, title, breaks = false }: MarkdownOptions): string {
  const markdown = new MarkdownIt({ html: false, linkify: true, breaks });
  markdown.validateLink = (url) => SAFE_SCHEMES.includes(SCHEME.exec(url)?.[1].toLowerCase() ?? 'https');
  // People write `[our lab](www.example.org)`, which a browser would take for a page of this site.
  const normalize = markdown.normalizeLink.bind(markdown);
  markdown.normalizeLink = (url) => normalize(url.replace(/^www\./i, 'https://$&'));
  const { escapeHtml } = markdown.utils;
  // Pages load nothing from other sites, so an image becomes a link to it.
  markdown.renderer.rules.image = (tokens, at) => {
    const address = escapeHtml(String(tokens[at].attrGet('src')));
    return `<a href="${address}">${escapeHtml(tokens[at].content) || address}</a>`;
  };
  // A wide table scrolls by itself, and a keyboard must be able to scroll it.
  markdown.renderer.rules.table_open = () => '<table tabindex="0">\n';
  markdown.core.ruler.push('fit_headings', ({ tokens }) => {
    if (tokens[0]?.type === 'heading_open' && tokens[1].content.toLowerCase() === title?.toLowerCase())
      tokens.splice(0, 3);
    fitHeadings(tokens, topHeading);
  });
  return markdown.render(text);
}

/** Tables with missing cells, or a long link that is used many times, can expand a thousandfold. */
export function checkRenderedSize(field: string, text: string): void {
  if (renderMarkdown(text, { topHeading: 2 }).length <= MOST_HTML) return;
  throw Refusal.of('invalid', [{ field, message: 'would make too large a page; use smaller tables or fewer links' }]);
}

/** Keeps the headings' nesting, but starts at `top` and skips no level. */
function fitHeadings(tokens: Token[], top: number): void {
  let enclosing: string[] = [];
  for (const token of tokens) {
    if (token.type === 'heading_open') enclosing = [...enclosing.filter((tag) => tag < token.tag), token.tag];
    if (token.type.startsWith('heading_')) token.tag = `h${Math.min(6, top + enclosing.length - 1)}`;
  }
}
