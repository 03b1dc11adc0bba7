import { defineAction, defineEnvironment } from 'collabskill/gym';
import agent from './toast-agent.mjs';
import user from './toast-user.mjs';

const FACTS = { Ines: 'keeps bees', Tomas: 'rowed to Norway' };

export default defineEnvironment({
  name: 'toast',
  title: 'Write a toast',
  version: 1,
  cases: [
    { guest: 'Ines', occasion: 'retirement' },
    { guest: 'Tomas', occasion: 'wedding' },
  ],
  editor: 'toast',
  baselines: { agent, user },

  open: ({ guest, occasion }) => ({
    description: 'Write a toast that mentions the occasion and one fact about the guest.',
    query: `Help me toast ${guest}`,
    hidden: [`The occasion is a ${occasion}`],
    shared: { toast: '' },
    private: { fact: '' },
    privateActions: {
      LOOK_UP: defineAction({
        description: 'Find a fact about a guest.',
        parameters: { name: 'text' },
        run({ name }) {
          if (!Object.hasOwn(FACTS, name)) throw new Error(`Nobody is called ${name}.`);
          return { set: { fact: FACTS[name] } };
        },
      }),
    },
  }),

  score({ guest, occasion }, { toast }) {
    const mentioned = [occasion, FACTS[guest]].filter((words) => toast.includes(words));
    return { status: 'scored', performance: mentioned.length / 2 };
  },
});
