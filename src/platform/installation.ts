import { SqlApplicationStore } from '../../db/application-store.ts';
import { SqlAttemptStore } from '../../db/attempt-store.ts';
import type { Database } from '../../db/database.ts';
import { SqlEvidenceStore } from '../../db/evidence-store.ts';
import { SqlFileStore } from '../../db/file-store.ts';
import { SqlKeyStore } from '../../db/key-store.ts';
import { SqlLedgerStore } from '../../db/ledger-store.ts';
import { SqlOccupationStore } from '../../db/occupation-store.ts';
import { SqlSiteStore } from '../../db/site-store.ts';
import { sqlStudyStore } from '../../db/study-store.ts';
import { SqlTaskStore } from '../../db/task-store.ts';
import { Keys } from '../board/access/keys.ts';
import { Boards } from '../board/boards.ts';
import type { Runner } from '../board/leaderboard/jobs/index.ts';
import { Applications } from '../board/vendors/applications.ts';
import type { Host } from '../core/host.ts';
import { Evidence } from '../evidence/evidence.ts';
import type { FileStore } from '../files/store.ts';
import type { AttemptStore } from '../http/idempotency.ts';
import { Occupations } from '../occupations/occupations.ts';
import { SiteSettings } from '../site/settings.ts';
import { secretsOf } from '../task-bank/secrets.ts';

/** One database, opened and migrated. */
export interface Installation {
  boards: Boards;
  keys: Keys;
  applications: Applications;
  attempts: AttemptStore;
  files: FileStore;
  evidence: Evidence;
  occupations: Occupations;
  siteSettings: SiteSettings;
  database: Database;
  host: Host;
  runner: Runner;
  close(): Promise<void>;
}

export async function openInstallation(database: Database, host: Host, runner: Runner): Promise<Installation> {
  const tasks = new SqlTaskStore(database);
  const occupations = new Occupations(new SqlOccupationStore(database));
  const boards = await Boards.open(new SqlLedgerStore(database), host, runner, {
    catalogue: {
      tagsOf: (ids) => tasks.tagsOf(ids),
      list: () => tasks.list(),
      occupationTitle: (code) => occupations.titleOf(code),
      searchOccupations: async (text) => (await occupations.search(text)).map(({ code }) => code),
    },
    async studyOn(board) {
      const study = await sqlStudyStore(database).studies.get(board);
      return study && (study.isClosed ? 'closed' : 'running');
    },
  });
  const keys = new Keys(new SqlKeyStore(database), host);
  const applications = new Applications(new SqlApplicationStore(database), boards, host);
  const close = async (): Promise<void> => {
    await boards.close();
    await database.close();
  };
  const attempts = new SqlAttemptStore(database);
  const files = new SqlFileStore(database, host);
  const evidence = new Evidence(new SqlEvidenceStore(database), files, { secretsOf: (task) => secretsOf(tasks, task) });
  const siteSettings = new SiteSettings(new SqlSiteStore(database));
  return {
    boards,
    keys,
    applications,
    attempts,
    files,
    evidence,
    occupations,
    siteSettings,
    database,
    host,
    runner,
    close,
  };
}
