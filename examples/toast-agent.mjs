/** @type {import('collabskill/gym').MemberFactory} */
export default () => ({
  async play({ briefing, notifications, submit }) {
    const guest = briefing.query.split(' ').at(-1);
    await submit({ type: 'task', name: 'LOOK_UP', args: { name: guest } });
    await submit({ type: 'message', text: 'What is the occasion?' });

    for await (const { view } of notifications) {
      const answer = view.chat.slice(1).find(({ from }) => from !== briefing.name && from !== 'environment');
      if (!answer || view.shared.toast) {
        await submit({ type: 'wait' });
        continue;
      }
      const text = `${answer.text}, so here is to ${guest}, who ${view.private.fact}!`;
      await submit({ type: 'task', name: 'EDITOR_UPDATE', args: { text }, basedOn: view.revision });
      await submit({ type: 'finish' });
    }
  },
});
