/** Each folder of `src`, lowest first, with the folders that it may import. All but `rating` may import `core`. */
const LAYERS = {
  core: [],
  rating: [],
  files: [],
  llm: [],
  occupations: ['files'],
  board: ['rating', 'files', 'occupations'],
  site: ['files', 'board/episodes'],
  gym: ['files', 'llm'],
  transcripts: ['files', 'board/episodes', 'gym/runtime'],
  evaluation: ['rating', 'files', 'llm', 'board/episodes', 'gym'],
  'task-bank': ['files', 'llm', 'occupations', 'board'],
  evidence: ['rating', 'files', 'board', 'gym/runtime', 'transcripts', 'task-bank/documents'],
  queue: ['board', 'evidence'],
  live: ['rating', 'files', 'llm', 'board', 'gym', 'evaluation', 'task-bank/documents', 'evidence', 'queue'],
  trials: ['llm', 'board', 'gym', 'evaluation', 'live'],
  study: [
    'rating',
    'files',
    'occupations',
    'board',
    'transcripts',
    'evaluation',
    'task-bank',
    'evidence',
    'queue',
    'live',
  ],
  http: ['rating', 'files', 'occupations', 'board', 'site', 'gym', 'task-bank', 'evidence', 'live', 'trials', 'study'],
  importing: ['files', 'occupations', 'board', 'task-bank', 'client'],
};

const inSource = (folders) => `^src/(${folders.join('|')})/`;

/** Code in `from` may import, of our own code, only itself and what `allowed` matches. */
const mayImport = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: '^(src|db|tasks|leaderboard-ui)/', pathNot: [from, ...allowed] },
});

const forbid = (name, from, to) => ({ name, severity: 'error', from: from ? { path: from } : {}, to });

module.exports = {
  forbidden: [
    ...Object.entries(LAYERS).map(([folder, below]) =>
      mayImport(`layer-${folder}`, `^src/${folder}/`, folder === 'rating' ? [] : [inSource(['core', ...below])]),
    ),
    mayImport('db-knows-only-what-it-stores', '^db/', [
      '^src/http/idempotency\\.ts$',
      inSource([
        'core',
        'files',
        'occupations',
        'board',
        'site',
        'gym',
        'task-bank',
        'evidence',
        'queue',
        'live',
        'trials',
        'study',
      ]),
    ]),
    forbid('platform-knows-no-command', '^src/platform/', { path: '^src/cli/' }),
    forbid('episodes-know-no-ledger', '^src/board/episodes/', { path: '^src/board/(ledger|leaderboard|access)/' }),
    forbid('ledger-knows-no-leaderboard', '^src/board/ledger/', { path: '^src/board/(leaderboard|access)/' }),
    forbid('runtime-knows-no-member', '^src/gym/runtime/', { path: '^src/gym/(folder|members|simulation)/' }),
    forbid('members-know-no-simulation', '^src/gym/members/', { path: '^src/gym/simulation/' }),
    forbid('an-environment-knows-only-the-runtime', '^tasks/([^/]+)/(?!panel[./])', {
      path: '^(src|db|tasks|leaderboard-ui)/',
      pathNot: ['^tasks/$1/(?!panel[./])', '^src/(core|files|llm|gym/runtime|gym/folder)/'],
    }),
    forbid('the-site-names-no-environment', '^leaderboard-ui/', { path: '^tasks/' }),
    forbid('an-environment-is-handed-its-sandbox-and-fetch', '^(tasks|src/(gym|live))/', {
      dependencyTypes: ['core'],
      path: '^(node:)?(child_process|https?|net)$',
    }),
    forbid('rating-uses-no-node', '^src/rating/', { dependencyTypes: ['core'] }),
    forbid('only-the-edges-do-io', '^src/(core|board|site|evidence|queue|http)/', {
      dependencyTypes: ['core'],
      pathNot: '^(node:)?(buffer|crypto|stream/consumers)$',
    }),
    forbid(
      'browser-code-takes-only-types-from-the-server',
      // The console's imports run the commands' own readers.
      '^(src/client/|leaderboard-ui/src/(?!pages/console/import/)|tasks/[^/]+/panel[./])',
      {
        path: '^(src|db)/',
        pathNot:
          '^src/(client/|http/(pages|wording)|site/(branding|markdown)|gym/runtime/(state|files|merge|hand-off|activity)|gym/folder/protocol|live/(limits|file-name)|occupations/sectors|evaluation/output/measures)',
        dependencyTypesNot: ['type-only'],
      },
    ),
    forbid('no-cycles-even-of-types', undefined, { circular: true }),
    forbid('no-unresolved-imports', undefined, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
