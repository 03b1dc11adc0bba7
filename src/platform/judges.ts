import type { DocumentReader } from '../task-bank/documents/content.ts';
import { checkJudges } from '../task-bank/grading/families.ts';
import type { JudgePanel } from '../task-bank/grading/grader.ts';

export interface GradingSettings {
  /** Two models, as `PROVIDER/NAME`. */
  judge?: string[];
  judgeBaseUrl?: string;
  judgeCharacters?: number;
  judgeOutputTokens?: number;
  /** In seconds. */
  judgeTimeout?: number;
}

export const GRADING_DEFAULTS = { judgeCharacters: 300_000, judgeOutputTokens: 16_000, judgeTimeout: 600 };

export async function openPanel({
  judge: ids = [],
  judgeBaseUrl: baseUrl,
  judgeCharacters: mostCharacters = GRADING_DEFAULTS.judgeCharacters,
  judgeOutputTokens: maxOutputTokens = GRADING_DEFAULTS.judgeOutputTokens,
  judgeTimeout = GRADING_DEFAULTS.judgeTimeout,
}: GradingSettings): Promise<JudgePanel> {
  if (ids.length === 0) return { judges: [], mostCharacters };
  checkJudges(ids);
  const [{ TokenBudget }, { connect }, { openModel }] = await Promise.all([
    import('../llm/budget.ts'),
    import('../llm/connect.ts'),
    import('./models.ts'),
  ]);
  // No temperature, since reasoning models refuse one. A verdict is stable because it is stored.
  const settings = { baseUrl, maxOutputTokens, budget: new TokenBudget(), timeoutMs: Math.ceil(judgeTimeout * 1000) };
  const judges = await Promise.all(ids.map(async (id) => connect(await openModel(id, settings))));
  return { judges, mostCharacters };
}

/** `warn` tells the operator what LibreOffice could not do. */
export const openReader =
  (warn: (message: string) => void): DocumentReader =>
  async (...request) => {
    const [{ documentReader }, { isLibreOfficeInstalled, sandboxedLibreOffice }] = await Promise.all([
      import('./document-reader.ts'),
      import('./libreoffice.ts'),
    ]);
    const isUsed = process.env.COLLABSKILL_LIBREOFFICE !== 'false' && isLibreOfficeInstalled();
    return documentReader(undefined, isUsed ? sandboxedLibreOffice() : undefined, warn)(...request);
  };
