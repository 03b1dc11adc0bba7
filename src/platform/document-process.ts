import { extract } from '../task-bank/documents/extract.ts';

process.on('message', async (request: Parameters<typeof extract>) => {
  process.send?.(await extract(...request));
});
process.on('disconnect', () => process.exit());
