import { Kysely } from 'kysely';
import { expect, onTestFinished } from 'vitest';

/** The same database through a wire, on which `onQuery` sees each statement before it is sent. */
export function wired(db, onQuery) {
  const executeQuery = async (query) => {
    onQuery(query);
    return db.executeQuery(query);
  };
  const driver = { init: async () => {}, acquireConnection: async () => ({ executeQuery }), releaseConnection() {} };
  const executor = db.getExecutor();
  return new Kysely({
    dialect: { createDriver: () => driver, createAdapter: () => executor.adapter, createQueryCompiler: () => executor },
  });
}

/** A connection to `database` on which a transaction can be late, or lost, as over a network. */
export function unreliable(database) {
  let waiting: { statement: RegExp; fate(commit: () => Promise<unknown>): Promise<unknown> } | undefined;

  async function write(topic, work) {
    const fault = waiting;
    if (!fault) return database.write(topic, work);
    // The transaction is rolled back on reaching the statement, so that it holds no lock while it meets its fate.
    const stopAtFault = ({ sql }) => {
      if (waiting !== fault || !fault.statement.test(sql)) return;
      waiting = undefined;
      throw fault;
    };
    return database
      .write(topic, (db) => work(wired(db, stopAtFault)))
      .catch((error) => (error === fault ? fault.fate(() => database.write(topic, work)) : Promise.reject(error)));
  }

  return {
    database: { ...database, write },
    /** Hands `fate` the next transaction with such a statement, to commit when and if it likes. Resolves when it is done. */
    onNextWrite(statement, fate) {
      onTestFinished(() => expect(waiting?.statement, 'No write had this statement').toBeUndefined());
      return new Promise((resolve) => {
        waiting = { statement, fate: (commit) => fate(commit).finally(resolve) };
      });
    },
  };
}
