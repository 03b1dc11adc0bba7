import { primary, required, type Schema } from '../schema.ts';

export async function up({ table, text, integer, bytes }: Schema): Promise<void> {
  await table('site', { hasLargeRows: true })
    .addColumn('id', integer, primary)
    .addColumn('settings', text, required)
    .addColumn('logo', bytes)
    .execute();
}
