import { readFileSync } from 'node:fs';

/** A user's module with no imports from us and no baselines. It has every type of parameter, and of JSON. */
export default ({ cases }) => ({
  name: 'park-picnic',
  version: 1,
  occupation: '13-1121.00',
  sector: '56',
  cases: cases ? readFileSync(cases, 'utf8').trim().split('\n') : ['Elm Park'],
  editor: 'menu',
  ownCase: (request) => request,

  open: (park, { random }) => ({
    description: 'Plan a menu that has figs.',
    query: `A picnic in ${park} for ${Math.ceil(random() * 1e6)}`,
    shared: {
      menu: '',
      basket: [],
      site: { name: '<b>Elm</b>', hasTables: false, fee: 0, warden: null, gates: [{ at: [1, 2] }, 'north', null] },
    },
    private: { notes: [] },
    sharedActions: {
      PACK: {
        description: 'Put things in the basket.',
        parameters: { elements: 'list', kilos: 'number' },
        run({ elements, kilos }) {
          if (kilos > 10) throw new Error('<i>Too heavy</i> to carry.');
          return { append: { basket: elements.map((item) => ({ item, kilos })) } };
        },
      },
      UNPACK: { description: 'Empty the basket.', parameters: {}, run: () => ({ set: { basket: [] } }) },
    },
    privateActions: {
      TAKE_NOTE: {
        description: 'Keep a note.',
        parameters: { text: 'text' },
        run: ({ text }) => ({ append: { notes: [text] } }),
      },
    },
  }),

  score: (_park, { menu }) => ({ status: 'scored', performance: Number(menu.includes('figs')) }),
});
