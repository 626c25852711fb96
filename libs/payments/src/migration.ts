import { AuditTables1798761500000 } from '@countersign/audit';
import { SqlMigration } from '@countersign/database';
import { sagaHostSchema } from '@countersign/saga-host';
import { PaymentFiles1798761600007 } from './files/migration.js';
import { Operations1798761600020 } from './operations/migration.js';
import { AMOUNT, POSITION, field } from './search/expressions.js';

const ORDER = `created_at, ${POSITION}`;
const ENDED = `saga = 'payment' AND ended_at IS NOT NULL`;

class Payments1798761600006 extends SqlMigration {
  readonly name = 'Payments1798761600006';
  protected readonly sql = `
    -- A payment has one return and one release that stand. An attempt gives up its place in the statement that
    -- records it as rejected or cancelled, which comes after its booking has been barred.
    CREATE UNIQUE INDEX follow_ups ON run (
      (input ->> 'payment'), saga, (CASE WHEN status IN ('rejected', 'cancelled') THEN correlation_id ELSE '' END)
    ) WHERE saga IN ('return', 'release');

    -- A row is written twice, and would enter an index of all rows twice. So a payment enters only the first of these
    -- when it is accepted, and the others when it ends. A search reads through the unfinished ones.
    CREATE INDEX unfinished_payments ON run (${ORDER}) WHERE saga = 'payment' AND ended_at IS NULL;
    CREATE INDEX payments_by_time ON run (${ORDER}) WHERE ${ENDED};
    CREATE INDEX payments_by_initiator ON run (initiator COLLATE "C", ${ORDER}) WHERE ${ENDED};
    CREATE INDEX payments_by_debtor ON run (${field('debtorAccount')}, ${ORDER}) WHERE ${ENDED};
    CREATE INDEX payments_by_creditor ON run (${field('creditorAccount')}, ${ORDER}) WHERE ${ENDED};
    CREATE INDEX payments_by_amount ON run (${AMOUNT}, ${ORDER}) WHERE ${ENDED};
    CREATE INDEX payments_by_reference ON run (${field('endToEndId')}) WHERE ${ENDED} AND ${field('endToEndId')} IS NOT NULL;
    CREATE INDEX unsettled_payments ON run (status, ${ORDER}) WHERE ${ENDED} AND status <> 'settled';

    CREATE INDEX stopping_decisions ON conversation (closed_at, correlation_id) WHERE outcome IN ('block', 'reject');

    -- The planner takes no statistics from a partial index, and needs them to choose among these.
    CREATE STATISTICS of_debtors ON ${field('debtorAccount')} FROM run;
    CREATE STATISTICS of_creditors ON ${field('creditorAccount')} FROM run;
    CREATE STATISTICS of_references ON ${field('endToEndId')} FROM run;
    CREATE STATISTICS of_amounts ON ${AMOUNT} FROM run;
  `;
}

/** The saga host's tables, with what payments add to them. */
export const paymentSideSchema = {
  ...sagaHostSchema,
  migrations: [
    AuditTables1798761500000,
    ...sagaHostSchema.migrations,
    Payments1798761600006,
    PaymentFiles1798761600007,
    Operations1798761600020,
  ],
};
