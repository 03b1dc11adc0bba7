/** @type {import('collabskill/gym').MemberFactory} */
export default () => ({
  async play({ briefing, notifications, submit }) {
    for await (const { view } of notifications) {
      const isAsked = view.chat.at(-1).text.endsWith('?');
      await submit(isAsked ? { type: 'message', text: briefing.hidden[0] } : { type: 'wait' });
    }
  },
});
