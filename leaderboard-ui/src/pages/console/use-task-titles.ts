import { client } from '../../api.ts';
import { useLoad } from '../../use-load.ts';

/** A task's title by its id. A task that the bank does not have is shown by its id. */
export function useTaskTitles(): (id: string) => string {
  const bank = useLoad(
    async () => new Map((await client.taskBank.tasks()).tasks.map(({ id, title }) => [id, title])),
    [],
  );
  return (id) => bank.data?.get(id) ?? id;
}
