import type { generalLedger as contract, Service } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { answerEach, done, inLanes, journalEntry } from '@countersign/domain-kit';
import { correlationId } from '@countersign/runtime';
import { findBookingLogs } from './booking-logs.js';
import { applyCommands, type Command } from './journal.js';
import { GeneralLedger1798761600003 } from './migration.js';
import { reports } from './reports/reports.js';
import { sealing } from './reports/seal.js';

export const generalLedgerSchema = { schema: 'general_ledger', migrations: [GeneralLedger1798761600003] };

/** Where `clock` gives no time, the database's is used: it is the one clock that every node shares. */
export function generalLedger(
  db: Database,
  clock: () => Date | null = () => null,
): Service<contract.GeneralLedgerServiceDefinition> {
  const apply = inLanes(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, clock())),
    // Entries share no row, so a long list can be written on several of the server's cores.
    { atOnce: 3 },
  );

  return {
    captureFinancialBookingLog: async ({ entries }) => ({
      outcomes: await answerEach(entries, journalEntry, done, (entry, among) =>
        apply({ kind: 'post', ...entry }, among),
      ),
    }),
    controlFinancialBookingLog: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, done, (id, among) =>
        apply({ kind: 'reverse', correlationId: id }, among),
      ),
    }),
    retrieveFinancialBookingLog: async ({ selection }) => ({ logs: await findBookingLogs(db, selection) }),
    ...reports(db, sealing(db, clock)),
  };
}
