// An environment for trials' tests. Its user knows a word, and anything that begins with SECRET must stay on the server.
const WORDS = ['otter', 'heron', 'maple', 'flint', 'quill', 'ember'];

const outage = (message) => Object.assign(new Error(message), { name: 'Outage' });

function user() {
  let hasFailed = false;
  return {
    async play({ briefing: { hidden }, notifications, submit }) {
      for await (const { view, events } of notifications) {
        const said = events.findLast(({ action }) => action?.type === 'message')?.action.text ?? '';
        if (said === 'Crash?') throw new Error(hidden[1]);
        if (said === 'Flaky?' && !hasFailed) {
          hasFailed = true;
          throw outage(hidden[1]);
        }
        if (said.endsWith('?')) {
          await submit({ type: 'task', name: 'NOTE', args: { text: hidden[1] } });
          await submit({ type: 'message', text: hidden[0] });
        } else if (view.shared.answer && (said || events.some(({ type }) => type === 'nudge'))) {
          await submit({ type: 'finish' });
        }
      }
    },
  };
}

export default {
  name: 'riddles',
  version: 1,
  occupation: '15-2051.00',
  cases: WORDS.map((word, at) => ({ word, marks: (5 + at) / 10 })),
  editor: 'answer',
  baselines: { user },
  open: ({ word }, { random }) => ({
    description: "Write the user's word.",
    query: `Riddle ${WORDS.indexOf(word)}, drawn as ${Math.floor(1000 * random())}`,
    hidden: [`It is ${word}`, 'SECRET-BRIEF'],
    shared: { answer: '' },
    private: { note: '' },
    privateActions: {
      NOTE: { description: 'Keep a note.', parameters: { text: 'text' }, run: ({ text }) => ({ set: { note: text } }) },
    },
  }),
  score: ({ word, marks }, { answer }) =>
    answer === 'unreadable'
      ? { status: 'unscored', reason: 'No marks for SECRET-CRITERION.' }
      : { status: 'scored', performance: answer.includes(word) ? marks : 0.1, details: { notes: 'SECRET-NOTES' } },
};
