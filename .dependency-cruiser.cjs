/** Code in `from` may import, of our own code, only what `allowed` lists. */
const mayImport = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: '^(src|db|tasks|leaderboard-ui)/', pathNot: [from, ...allowed] },
});

module.exports = {
  forbidden: [
    mayImport('rating-stands-alone', '^src/board/rating/', []),
    mayImport('occupations-stand-alone', '^src/occupations/', []),
    mayImport('episodes-know-no-ledger', '^src/board/episodes/', [
      '^src/board/(limits|refusal|sha256)',
      '^src/occupations/',
    ]),
    mayImport('ledger-knows-no-leaderboard', '^src/board/ledger/', [
      '^src/board/(episodes|rating|host|limits|refusal|sha256)',
    ]),
    mayImport('board-knows-no-edge', '^src/board/', ['^src/occupations/']),
    mayImport('db-knows-only-the-board', '^db/', ['^src/board/']),
    mayImport('http-knows-no-platform', '^src/http/', ['^src/(board|occupations)/', '^src/version']),
    {
      name: 'rating-uses-no-node',
      severity: 'error',
      from: { path: '^src/board/rating/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'only-the-edges-do-io',
      severity: 'error',
      from: { path: '^src/(board|http)/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
    },
    {
      name: 'browser-code-takes-only-types-from-the-server',
      severity: 'error',
      from: { path: '^(src/client|leaderboard-ui/src)/' },
      to: { path: '^(src|db)/', pathNot: '^src/(client/|http/pages)', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
    { name: 'no-unresolved-imports', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
