/** Code in `from` may import, of our own code, only what `allowed` lists. */
const mayImport = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: '^(src|db|tasks|leaderboard-ui)/', pathNot: [from, ...allowed] },
});

const BASICS = '^src/(abortable|outage)';

module.exports = {
  forbidden: [
    mayImport('rating-stands-alone', '^src/board/rating/', []),
    mayImport('occupations-stand-alone', '^src/occupations/', []),
    mayImport('episodes-know-no-ledger', '^src/board/episodes/', [
      '^src/board/(limits|refusal|sha256)',
      '^src/(files|occupations)/',
    ]),
    mayImport('ledger-knows-no-leaderboard', '^src/board/ledger/', [
      '^src/board/(episodes|rating|host|limits|refusal|sha256)',
    ]),
    mayImport('board-knows-no-edge', '^src/board/', ['^src/(files|occupations)/']),
    mayImport('db-knows-only-the-board', '^db/', ['^src/board/']),
    mayImport('http-knows-no-platform', '^src/http/', ['^src/(board|occupations)/', '^src/version']),
    mayImport('files-stand-alone', '^src/files/', []),
    mayImport('llm-knows-no-gym', '^src/llm/', [BASICS]),
    mayImport('runtime-knows-no-task', '^src/gym/runtime/', ['^src/llm/model', BASICS]),
    mayImport('members-know-only-the-runtime', '^src/gym/members/', ['^src/gym/runtime/', '^src/llm/model', BASICS]),
    mayImport('gym-knows-no-task-or-board', '^src/gym/', ['^src/(llm|files)/', BASICS]),
    {
      name: 'a-task-knows-only-the-runtime',
      severity: 'error',
      from: { path: '^tasks/([^/]+)/' },
      to: {
        path: '^(src|db|tasks)/',
        pathNot: ['^tasks/($1/|rules)', '^src/(gym/runtime/|llm/model|files/)', BASICS],
      },
    },
    {
      name: 'a-task-is-handed-its-sandbox-and-fetch',
      severity: 'error',
      from: { path: '^(tasks|src/gym)/' },
      to: { dependencyTypes: ['core'], path: '^(node:)?(child_process|https?|net)$' },
    },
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
