import { strFromU8, unzipSync } from 'fflate';

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const heading = (page, name) => page.getByRole('heading', { name }).waitFor();

export async function agree(page) {
  await page.getByLabel('I have read this').check();
  await press(page, 'Continue');
}

export async function nameJob(page) {
  await page.getByLabel('Job title').fill('accountant');
  await press(page, 'Accountants and Auditors');
}

/** Each file is its name and its content. */
export const addFiles = (page, label, ...files) =>
  page
    .getByLabel(label)
    .setInputFiles(files.map(([name, content]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })));

/** Every file that was handed in, as "kind name: content". */
export async function filesOf(study) {
  const files = [];
  for (const { id } of await study.submissions()) {
    for (const { kind, name, hash } of (await study.submission(id)).uploads)
      files.push(`${kind} ${name}: ${await (await study.file(id, hash)).text()}`);
  }
  return files;
}

/** The research data's tables, with what workers wrote. No cell may hold a comma. */
export async function researchTables(study) {
  const zip = unzipSync(new Uint8Array(await (await study.researchData({ withText: true })).arrayBuffer()));
  const rowsOf = (name) => {
    const [columns, ...rows] = strFromU8(zip[name])
      .trim()
      .split('\r\n')
      .map((line) => line.split(','));
    return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
  };
  return { assignments: rowsOf('assignments.csv'), answers: rowsOf('answers.csv') };
}
