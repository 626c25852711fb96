import type { StepAnswer, StepInput } from '@countersign/saga';
import type { NewRun, Runs } from '@countersign/saga-host';
import type { PaymentOrder } from '../orders/payment-order.js';

export type Payment = NewRun<PaymentOrder>;

export interface Circumstances {
  /** Whether the calling activity is a later attempt. */
  isRetry: () => boolean;
  clock: () => Date;
}

export type Forward = <Value>(
  input: StepInput<unknown>,
  call: (payments: Payment[]) => Promise<StepAnswer<Value>[]>,
  options?: { lastChance?: boolean; blocking?: boolean },
) => Promise<StepAnswer<Value>[]>;

/**
 * Makes a step's call for those payments that neither a cancel nor a deadline stops. A first attempt follows its
 * predecessor within milliseconds, so a cancel is looked for only in a retry, in a payment
 * of a file, which may have waited for days, and at its `lastChance` to win.
 */
export function goingForward(runs: Runs, { isRetry, clock }: Circumstances): Forward {
  return async <Value>(
    { correlationIds, heedCancel }: StepInput<unknown>,
    call: (payments: Payment[]) => Promise<StepAnswer<Value>[]>,
    { lastChance = false, blocking = false } = {},
  ) => {
    const payments = await Promise.all(correlationIds.map((id) => runs.accepted<PaymentOrder>(id)));
    const stops = await Promise.all(
      payments.map(async ({ correlationId, deadlineAt, batchId }): Promise<StepAnswer<Value> | undefined> => {
        if (
          heedCancel &&
          (lastChance || batchId !== null || isRetry()) &&
          (await runs.isCancelled(correlationId))
        )
          return { cancelled: true };
        return !blocking && deadlineAt && clock() > deadlineAt ? { refused: 'AB03' } : undefined;
      }),
    );
    const going = payments.filter((_, index) => !stops[index]);
    const answers = going.length > 0 ? await call(going) : [];
    if (answers.length !== going.length)
      throw new Error(`Expected ${going.length} answers, but got ${answers.length}.`);
    let next = 0;
    return stops.map((stop) => stop ?? (answers[next++] as StepAnswer<Value>));
  };
}
