import { extract } from '../task-bank/documents/extract.ts';

process.on('message', async ({ name, bytes }: { name: string; bytes: Uint8Array }) => {
  process.send?.(await extract(name, bytes));
});
process.on('disconnect', () => process.exit());
