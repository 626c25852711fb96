import type { Database } from '@countersign/database';
import type { PaymentSteps } from '@countersign/payment-sagas';
import type { BatchActivities, HostActivities } from '@countersign/saga';
import type { SagaDefinition, SagaHost } from '@countersign/saga-host';
import type { PaymentPolicy } from '../orders/payment-saga.js';
import { Admission } from './admission.js';
import { Chunks } from './chunks.js';
import { PaymentFiles } from './payment-files.js';

/** Runs long work as part of the calling activity, which it keeps alive. The signal says that it was given up. */
export type KeepAlive = <Result>(work: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

interface Parts {
  db: Database;
  host: SagaHost;
  payment: SagaDefinition;
  steps: PaymentSteps & HostActivities;
  policy: PaymentPolicy;
  clock: () => Date;
}

export interface FileSide {
  files: PaymentFiles;
  fileActivities: (keepAlive: KeepAlive) => BatchActivities;
}

/** Files' two ways in: callers, and their workflows. */
export function createFileSide({ db, host, payment, steps, policy, clock }: Parts): FileSide {
  const admission = new Admission(db, host, payment, policy.timeZone ?? 'UTC', clock);
  const chunks = new Chunks(db, host, steps, clock);
  return {
    files: new PaymentFiles(db, host, chunks, policy.ourBic, clock),
    fileActivities: (keepAlive) => ({
      admitMembers: ({ correlationId }) => keepAlive((signal) => admission.admitFile(correlationId, signal)),
      findDueChunks: ({ correlationId }) => chunks.findDue(correlationId),
      runChunk: (key) => keepAlive((signal) => chunks.run(key, signal)),
      cancelMembers: ({ correlationId, chunk }) =>
        keepAlive(async () => {
          if (chunk !== undefined) return chunks.cancel({ correlationId, chunk }, 'Temporal');
          await steps.recordCancel({ correlationId });
          await chunks.cancelLeavers(correlationId, 'Temporal');
        }),
    }),
  };
}
