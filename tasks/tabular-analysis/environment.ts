import { basename } from 'node:path';
import type { Environment } from '../../src/gym/runtime/environment.ts';
import type { CellResult, StartKernel } from '../../src/gym/runtime/kernel.ts';
import type { Rules } from '../../src/gym/runtime/manifest.ts';
import { NO_JUDGE, scoreJudgement } from '../../src/gym/runtime/score.ts';
import { defineAction } from '../../src/gym/runtime/workspace.ts';
import type { AnalysisCase } from './cases.ts';
import { judgeHypothesis } from './judge.ts';

const CELLS_SHOWN_TO_MODELS = 5;

const EXAMPLE = `EXECUTE_JUPYTER_CELL(code=import pandas as pd
table = pd.read_csv("visits.csv")
table.describe())
EXECUTE_JUPYTER_CELL(code=table.groupby("season").visitors.mean())
EDITOR_UPDATE(text=Among weekday openings, visitors rise with daylight: summer has about twice as many as winter.)`;

const describe = ({ question, tables }: AnalysisCase): string =>
  `Answer a question from data, using the shared Python notebook, which has pandas and matplotlib and no network.
Files in its working folder: ${tables.map((table) => basename(table)).join(', ')}. Some may be separated by tabs.
Question: ${question}
Write the answer in the shared editor as one hypothesis that names its context, its variables and their relationship.`;

type Cell = CellResult & { code: string };
type Shared = { result_editor: string; jupyter_history: readonly Cell[] };

const cellAsText = ({ code, output, plots }: Cell): string =>
  `Code block:\n${code}\nOutput:\n${output}${'[a plot]\n'.repeat(plots.length)}\n\n`;

export function tabularAnalysis(
  cases: AnalysisCase[],
  sandbox: StartKernel,
  rules: Rules,
): Environment<AnalysisCase, Shared> {
  return {
    name: 'tabular-analysis',
    version: 1,
    cases,
    numberOf: ({ number }) => number,
    editor: 'result_editor',
    open(item) {
      const kernel = sandbox(item.tables);
      return {
        description: describe(item),
        example: EXAMPLE,
        query: item.question,
        hidden: item.hidden,
        shared: { result_editor: '', jupyter_history: [] },
        sharedActions: {
          EXECUTE_JUPYTER_CELL: defineAction({
            description: 'Run Python. Variables last from cell to cell, and the value of a final expression is shown.',
            parameters: { code: 'text' },
            run: async ({ code }) => ({ append: { jupyter_history: [{ code, ...(await kernel.run(code)) }] } }),
          }),
        },
        close: () => kernel.close(),
      };
    },
    async score(item, { result_editor: text }, { judge, signal }) {
      if (!judge) return NO_JUDGE;
      const judgement = await judgeHypothesis(item, text, judge, signal);
      const asked = { judge: judgement.model, prompt_version: judgement.promptVersion };
      return scoreJudgement(judgement, ({ contextRecall, correctness, details }) => ({
        status: 'scored',
        performance: rules === 'cogym' ? contextRecall : correctness,
        details: {
          rules,
          detailed_result: { recall_context: contextRecall, correctness, ...asked, ...details },
          checks: [{ name: 'Finds each part of the answer', score: 100 * contextRecall }],
        },
      }));
    },
    present({ jupyter_history: cells, ...others }, reader) {
      if (!cells) return others;
      const shown = reader === 'model' ? cells.slice(-CELLS_SHOWN_TO_MODELS) : cells;
      return { ...others, jupyter_history: shown.map(cellAsText).join('') };
    },
  };
}
