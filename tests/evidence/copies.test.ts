import { Document, InsertedTextRun, Packer, Paragraph } from 'docx';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { PDFDocument, PDFName, PDFString } from 'pdf-lib';
import PptxGenJS from 'pptxgenjs';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { cleanCopy, withoutHomePaths } from '../../src/evidence/clean-copy.ts';
import { hideSecrets } from '../../src/evidence/hide-secrets.ts';
import { textOf } from '../support/documents.ts';

const NAME = 'Lovelace';

it.each([
  ['cd /home/ada && ls', 'cd ~ && ls'],
  ['/Users/ada.byron/Desktop/a.md', '~/Desktop/a.md'],
  ['C:\\Users\\Ada Byron\\a.md', '~\\a.md'],
  ['{"cwd":"C:\\\\Users\\\\ada\\\\work"}', '{"cwd":"~\\\\work"}'],
  ['{"out":"a\\n/home/ada\\nb"}', '{"out":"a\\n~\\nb"}'],
  ['{"cwd":"\\/home\\/ada\\/w"}', '{"cwd":"~\\/w"}'],
  ["c:\\users\\Ada O'Byron\\notes", '~\\notes'],
  ['/home/ada has src/a.ts and GET /users/42', '~ has src/a.ts and GET /users/42'],
  ['/mnt/c/Users/ada/a', '~/a'],
  ['file:///Users/Ada%20Byron/a', 'file://~/a'],
  ['?path=%2Fhome%2Fada%2Fa', '?path=~%2Fa'],
  ['.claude/projects/-Users-ada-work/s.jsonl', '.claude/projects/-project/s.jsonl'],
  ['https://example.org/home/index.html', 'https://example.org/home/index.html'],
  ['src/users/list.ts, a work-from-home-policy', 'src/users/list.ts, a work-from-home-policy'],
])('%s is shown as %s', (text, cleaned) => expect(withoutHomePaths(text)).toBe(cleaned));

const unpacked = (bytes) =>
  Object.values(unzipSync(bytes))
    .map((part) => strFromU8(part))
    .join('\n');

it('a Word file loses its author, its editor and those of its tracked changes, and keeps its text', async () => {
  const change = new InsertedTextRun({ text: 'Added', id: 1, author: NAME, date: '2026-01-01T00:00:00Z' });
  const children = [new Paragraph('Kept'), new Paragraph({ children: [change] })];
  const customProperties = [{ name: 'Owner', value: NAME }];
  const original = await Packer.toBuffer(
    new Document({ creator: NAME, lastModifiedBy: NAME, customProperties, sections: [{ children }] }),
  );
  const copy = await cleanCopy('a.docx', original);
  expect(unpacked(original).split(NAME)).toHaveLength(5);
  expect(unpacked(copy)).not.toContain(NAME);
  expect(await textOf('a.docx', copy)).toMatch(/Kept[\s\S]*Added/);
});

it('so does a deck within an archive, and a workbook with signed notes', async () => {
  const deck = Object.assign(new PptxGenJS(), { author: NAME, company: NAME });
  deck.addSlide().addText('Kept', { x: 1, y: 1 });
  const archive = zipSync({ 'a.pptx': await deck.write({ outputType: 'uint8array' }) });
  const copy = unzipSync(await cleanCopy('all.zip', archive))['a.pptx'];
  expect(unpacked(copy)).not.toContain(NAME);
  expect(await textOf('a.pptx', copy)).toContain('Kept');

  const workbook = zipSync({
    'xl/comments1.xml': strToU8(`<authors><author>${NAME}</author></authors><t>${NAME}:</t><t>Kept</t>`),
    'xl/persons/person.xml': strToU8(`<person displayName="${NAME}" userId="${NAME}@example.org"/>`),
    'xl/workbook.xml': strToU8(`<x15ac:absPath url="D:\\${NAME}\\"/>`),
  });
  expect(unpacked(await cleanCopy('a.xlsx', workbook))).toSatisfy((xml) => !xml.includes(NAME) && xml.includes('Kept'));
});

it('a PDF loses its author, its XMP and the names on its comments', async () => {
  const pdf = await PDFDocument.create();
  const page = pdf.addPage();
  page.drawText('Kept');
  pdf.setAuthor(NAME);
  const xmp = pdf.context.stream(`<dc:creator>${NAME}</dc:creator>`, { Type: 'Metadata' });
  pdf.catalog.set(PDFName.of('Metadata'), pdf.context.register(xmp));
  page.node.addAnnot(
    pdf.context.register(pdf.context.obj({ Subtype: 'Text', Rect: [0, 0, 9, 9], T: PDFString.of(NAME) })),
  );
  const copy = await cleanCopy('a.pdf', await pdf.save());
  const read = await PDFDocument.load(copy);
  expect(read.getAuthor()).toBeUndefined();
  expect(Buffer.from(await read.save({ useObjectStreams: false })).includes(NAME)).toBe(false);
  expect(await textOf('a.pdf', copy)).toContain('Kept');
});

it.each(['jpeg', 'png'])('a %s loses its artist and keeps its pixels', async (format) => {
  const picture = sharp({ create: { width: 8, height: 8, channels: 3, background: 'teal' } });
  const original = await picture
    .withExif({ IFD0: { Artist: NAME } })
    .toFormat(format)
    .toBuffer();
  const copy = Buffer.from(await cleanCopy('a', original));
  expect([original.includes(NAME), copy.includes(NAME)]).toEqual([true, false]);
  expect(await sharp(copy).raw().toBuffer()).toEqual(await sharp(original).raw().toBuffer());
});

it('there is no copy of a damaged file, or of an archive that holds an unknown one', async () => {
  const unknown = Uint8Array.of(0xd0, 0xcf, 0);
  const files = [
    zipSync({ 'a.doc': unknown }),
    strToU8('PK\x03\x04cut'),
    strToU8('%PDF-1.7 1 0 obj <<'),
    Uint8Array.of(0xff, 0xd8, 0xff, 0xe0),
  ];
  for (const file of files) expect(await cleanCopy('a', file)).toBeUndefined();
});

it('a log keeps the lines of the brief that the user said, and no other secret of the task', () => {
  const [said, unsaid, criterion] = ['You want lupins, too.', 'You cannot stand asters.', 'It names "Oravik" — twice.'];
  const team = [
    { name: 'agent', kind: 'agent' },
    { name: 'user', kind: 'user' },
  ];
  const message = (member, text) => ({
    type: 'act',
    member,
    action: { type: 'message', text },
    patch: { chat: { text } },
  });
  const events = [
    { type: 'start', format: 'collabskill-session', team, query: 'Order flowers.' },
    { type: 'activity', member: 'user', activity: { kind: 'thought', text: 'THOUGHT' } },
    message('user', said),
    message('agent', `I found: ${unsaid} ${criterion}`),
    { type: 'end', reason: 'member-failed', detail: 'PROMPT' },
  ];
  const log = events.map((event, index) => JSON.stringify({ ...event, index })).join('\n');
  const copy = hideSecrets(log, { marking: [criterion], brief: [`- ${said}`, `- ${unsaid}`] });
  const shown = copy.trim().split('\n').map(JSON.parse);
  expect(shown.map(({ index, action }) => [index, action?.text])).toEqual([
    [0, undefined],
    [1, said],
    [2, 'I found: [withheld] [withheld]'],
    [3, undefined],
  ]);
  expect(copy).not.toMatch(/THOUGHT|PROMPT|asters|Oravik/);
});
