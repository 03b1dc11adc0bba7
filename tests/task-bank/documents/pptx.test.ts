import { expect, it } from 'vitest';
import { textOf } from '../../support/documents.ts';
import { slideFile } from '../../support/office.ts';

const linesOf = async (...file) => (await textOf('a.pptx', slideFile(...file))).split('\n').slice(1);
const line = (text, properties = '') => `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;
const shape = (paragraphs, identity = '') =>
  `<p:sp><p:nvSpPr>${identity}</p:nvSpPr><p:txBody>${paragraphs}</p:txBody></p:sp>`;
const frame = (content) =>
  `<p:graphicFrame><a:graphic><a:graphicData>${content}</a:graphicData></a:graphic></p:graphicFrame>`;

it('numbers a list by its layout, and shows the layout’s own text but not its prompts', async () => {
  const placeholder = '<p:nvPr><p:ph idx="1"/></p:nvPr>';
  const style = '<a:lstStyle><a:lvl1pPr><a:buAutoNum type="alphaUcParenR" startAt="2"/></a:lvl1pPr></a:lstStyle>';
  const layout = `<p:sldLayout><p:cSld>${shape(style + line('Click to edit'), placeholder)}${shape(line('Private'))}</p:cSld></p:sldLayout>`;
  const list = line('Buy') + line('soon', '<a:pPr lvl="1"><a:buChar char="•"/></a:pPr>') + line('Sell');
  expect(await linesOf(shape(list, placeholder), { layout: ['slideLayout', layout] })).toEqual([
    'B) Buy',
    '  - soon',
    'C) Sell',
    '[On this slide and others of its layout: Private]',
  ]);
});

it('marks a hidden shape, and names what it cannot show', async () => {
  const shapes = [
    shape(line('Old'), '<p:cNvPr hidden="1"/>'),
    frame('<model3d/>'),
    '<p:pic><a:videoFile/></p:pic>',
    '<p:sp><p:spPr><a:prstGeom prst="rightArrow"/></p:spPr></p:sp>',
  ];
  expect(await linesOf(shapes.join(''))).toEqual([
    '[hidden: Old]',
    '[Drawing, not shown]',
    '[Video or sound, not shown]',
    '[Shape: rightArrow]',
  ]);
});

it('reads SmartArt in the order of its outline', async () => {
  const point = (id) => `<pt modelId="${id}"><t>${line(id)}</t></pt>`;
  const under = (parent, id, order) => `<cxn srcId="${parent}" destId="${id}" srcOrd="${order}"/>`;
  const data = `<dataModel><ptLst><pt modelId="0" type="doc"/>${['Sales', 'Chief', 'Finance'].map(point).join('')}</ptLst><cxnLst>${under('Chief', 'Sales', 1)}${under('Chief', 'Finance', 0)}${under(0, 'Chief', 0)}</cxnLst></dataModel>`;
  const lines = await linesOf(frame('<dgm:relIds r:dm="data"/>'), { data: ['diagramData', data] });
  expect(lines.slice(1, -1)).toEqual(['- Chief', '  - Finance', '  - Sales']);
});

it.each([
  [
    'classic',
    '<chart><plotArea><lineChart><ser><cat><strRef><strCache>NAMES</strCache></strRef></cat><val><numRef><numCache><formatCode>0%</formatCode>VALUES</numCache></numRef></val></ser></lineChart></plotArea></chart>',
    (value) => `<v>${value}</v>`,
  ],
  [
    'waterfall',
    '<chartData><data id="0"><strDim type="cat"><lvl>NAMES</lvl></strDim><numDim type="val"><lvl formatCode="0%">VALUES</lvl></numDim></data></chartData><chart><plotArea><plotAreaRegion><series layoutId="waterfall"><dataId val="0"/></series></plotAreaRegion></plotArea></chart>',
    String,
  ],
])('keeps the gap in a %s chart', async (_, template, saved) => {
  const points = (values) => values.map((value, at) => (value ? `<pt idx="${at}">${saved(value)}</pt>` : '')).join('');
  const chart = template.replace('NAMES', points(['Jan', 'Feb', 'Mar'])).replace('VALUES', points([0.1, null, 0.3]));
  expect(
    await linesOf(frame('<c:chart r:id="chart"/>'), { chart: ['chart', `<chartSpace>${chart}</chartSpace>`] }),
  ).toContain('Jan: 10% | Feb: (empty) | Mar: 30%');
});

it('reads an equation, merged cells and a thread of comments', async () => {
  const equation = shape(
    '<a:p><a14:m><m:oMath><m:rad><m:e><m:r><m:t>2</m:t></m:r></m:e></m:rad></m:oMath></a14:m></a:p>',
  );
  const table = frame(
    `<a:tbl><a:tr><a:tc gridSpan="2"><a:txBody>${line('Q1')}</a:txBody></a:tc><a:tc hMerge="1"/></a:tr></a:tbl>`,
  );
  const thread = `<cmLst><cm><replyLst><reply><txBody>${line('Yes')}</txBody></reply></replyLst><txBody>${line('Sure?')}</txBody></cm></cmLst>`;
  expect(await linesOf(equation + table, { thread: ['comments', thread] })).toEqual([
    '√2',
    '| Q1 | [merged left] |',
    '[Comment: Sure?] [Reply: Yes]',
  ]);
});
