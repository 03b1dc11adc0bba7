import { html } from 'hono/html';

export interface FeedEntry {
  id: string;
  title: string;
  updated: string;
  link: string;
  text: string;
}

export interface Feed extends Omit<FeedEntry, 'text'> {
  author: string;
  self: string;
  entries: FeedEntry[];
}

/** RFC 4287. The template escapes every value, and XML needs the same escapes as HTML. */
export function atomXml({ id, title, author, updated, link, self, entries }: Feed): string {
  const items = entries.map(
    (entry) => html`<entry>
<id>${entry.id}</id>
<title>${entry.title}</title>
<updated>${entry.updated}</updated>
<link href="${entry.link}"/>
<content type="text">${entry.text}</content>
</entry>
`,
  );
  return String(html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${id}</id>
<title>${title}</title>
<updated>${updated}</updated>
<author><name>${author}</name></author>
<link href="${link}"/>
<link rel="self" href="${self}"/>
${items}</feed>
`);
}
