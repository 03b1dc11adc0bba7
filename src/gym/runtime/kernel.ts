export type CellResult = {
  output: string;
  /** PNG, in base64. */
  plots: string[];
  /** If the cell's value is a data frame: its corner as cells, headings first, and how many lines of `output` print it. */
  table?: { rows: string[][]; shape: number[]; lines: number };
};

/** One Python process, whose variables last from cell to cell. */
export interface Kernel {
  /** Cells run in the order given. An error in the code is part of the output. */
  run(code: string): Promise<CellResult>;
  close(): Promise<void>;
}

/** Gives a kernel in whose working folder the tables can be read under their file names. */
export type StartKernel = (tables: string[]) => Kernel;
