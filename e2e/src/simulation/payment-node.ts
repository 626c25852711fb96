import type { Database } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import { createPaymentSide, type PaymentSide } from '@countersign/payments';
import { STEP_RETRIES } from '@countersign/saga';
import type { Workflows } from '@countersign/saga-host';
import { HOUR_MS, Unreachable, type World } from './world.js';

export const LOAN_FUNDING = 'LOAN-FUNDING-EUR';

/** One node of the real payment service, on whatever the simulation puts around it. */
export function paymentNode(
  { clock }: World,
  parts: { db: Database; domains: Domains; workflows: Workflows },
  isRetry = false,
): PaymentSide {
  return createPaymentSide({
    ...parts,
    workflows: () => parts.workflows,
    clock,
    isRetry: () => isRetry,
    retries: STEP_RETRIES,
    policy: { hitDeadlineMs: 4 * HOUR_MS, referralDeadlineMs: 4 * HOUR_MS },
    modelGrants: { loan: { sagas: ['payment'], accounts: [LOAN_FUNDING] } },
  });
}

/** The database as a process finds it that dies just before each commit. */
export function dyingBeforeCommit(db: Database): Database {
  return overriding(db, {
    transaction: (work) =>
      db.transaction(async (tx) => {
        await work(tx);
        throw new Unreachable('The process died before its commit.');
      }),
  });
}

export function overriding(
  db: Database,
  methods: Partial<Pick<Database, 'query' | 'transaction'>>,
): Database {
  return Object.assign(Object.create(db) as Database, methods);
}
