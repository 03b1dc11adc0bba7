import type { Manifest } from '../../src/gym/runtime/manifest.ts';

export default {
  name: 'tabular-analysis',
  title: 'Analyse data',
  // Data scientists, in professional and scientific services.
  occupation: '15-2051.00',
  sector: '54',
  takesFiles: true,

  async load({ cases, data, rules, samples, sandbox }) {
    const { loadAnalysisCases } = await import('./cases.ts');
    const { tabularAnalysis } = await import('./environment.ts');
    return {
      ...tabularAnalysis(loadAnalysisCases(data ?? samples, cases), await sandbox(), rules),
      isSample: !cases && !data,
      note: 'The notebook runs Python with pandas and matplotlib. You and the agent share its variables.',
      ownCase: (question, tables) => ({ number: 0, question, tables, goldHypothesis: '', hidden: [] }),
      lostOnResume: 'The notebook has lost its variables, so run its cells again.',
    } satisfies ReturnType<typeof tabularAnalysis>;
  },
} satisfies Manifest;
