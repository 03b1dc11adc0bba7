import type { TaskStore } from './store.ts';

/** The texts that no version of a task shows to an agent or its vendor. An episode does not say which version it was. */
export async function secretsOf(
  store: Pick<TaskStore, 'versions' | 'find'>,
  id: string,
): Promise<{ marking: string[]; brief: string[] }> {
  const secrets = { marking: [] as string[], brief: [] as string[] };
  for (const { version } of await store.versions(id)) {
    const { content, rubric } = (await store.find(id, version)) ?? {};
    if (!content) continue;
    const { criteria = [] } = content.rubric ?? rubric ?? {};
    const texts = [
      content.graderInformation,
      ...criteria.flatMap(({ description, method = '' }) => [description, method]),
    ];
    const isSecret = (line: string): boolean => !content.prompt.includes(line.trim());
    secrets.marking.push(...texts.flatMap((text) => text.split('\n')).filter(isSecret));
    secrets.brief.push(...(content.userBrief ?? '').split('\n').filter(isSecret));
  }
  return secrets;
}
