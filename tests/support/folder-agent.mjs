// A scripted agent for the folder's page. A message that begins with $ is a command, which it asks leave to run.
export default () => ({
  async play({ notifications, submit, view, report, watch }) {
    const next = (...types) =>
      new Promise((resolve) => {
        const stop = watch(({ action }) => types.includes(action?.type) && stop() && resolve(action.type));
      });
    for await (const { events } of notifications) {
      const text = events.findLast(({ action }) => action?.type === 'message')?.action.text ?? '';
      if (!text.startsWith('$')) continue;
      const [id, command] = [`tool-${view().chat.length}`, text.slice(1).trim()];
      const tool = { kind: 'tool', id, title: 'Run a script', tool: 'execute' };
      report({ kind: 'plan', entries: [{ text: 'Do as I am told', status: 'in_progress' }] });
      report({ ...tool, status: 'running' });
      const answer = next('accept', 'reject', 'interrupt');
      await submit({
        type: 'request',
        id,
        action: { type: 'task', name: 'use_tool', args: { title: tool.title, detail: command } },
      });
      const said = await answer;
      if (said === 'interrupt') await submit({ type: 'reject', id });
      if (said === 'accept') await submit({ type: 'task', name: 'RUN_COMMAND', args: { command } });
      report({ ...tool, status: said === 'accept' ? 'completed' : 'failed' });
      await submit({ type: 'message', text: `Turn ${view().chat.length} ended on: ${said}` });
    }
  },
});
