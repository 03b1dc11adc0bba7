/** A row of a Markdown table, as the manual takes it. */
export const printRow = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);
