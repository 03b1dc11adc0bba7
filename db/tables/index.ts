import type { FileTables } from './files.ts';
import type { LedgerTables } from './ledger.ts';
import type { LiveTables } from './live.ts';
import type { SiteTables } from './site.ts';
import type { StudyTables } from './studies.ts';
import type { TaskBankTables } from './task-bank.ts';
import type { VendorTables } from './vendors.ts';

export interface Tables
  extends LedgerTables,
    FileTables,
    TaskBankTables,
    StudyTables,
    LiveTables,
    VendorTables,
    SiteTables {}
