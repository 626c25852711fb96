import { Roles, hasRole } from '@countersign/auth';
import { batchSagaOf } from '@countersign/saga';
import type { SagaDefinition } from '@countersign/saga-host';
import { PAYMENT } from '../orders/payment-saga.js';

export const PAYMENT_FILE = batchSagaOf(PAYMENT);

export interface FileOrder {
  transactions: number;
}

const never = (): never => {
  throw new Error('Expected a file to be started by its upload, and to need no review.');
};

/** A file is a saga too, so the sweeper, cancels, events and repair tasks serve it like any other. */
export const fileSaga: SagaDefinition<never, FileOrder> = {
  name: PAYMENT_FILE,
  mayStart: () => false,
  mayRead: (caller) => hasRole(caller, Roles.compliance),
  parse: never,
  accept: never,
  review: never,
  show: (order) => order,
  describe: ({ transactions }) => ({ summary: `A file of ${transactions} payments` }),
};
