import { accountId, formatMoney, positiveMoney } from '@countersign/money';
import { plainText } from '@countersign/runtime';
import { z } from 'zod';

const YEAR_MS = 366 * 86_400_000;

/** Equal money gives equal text, so "12.5" repeats "12.50". */
export const amount = positiveMoney.transform(formatMoney);

/** Clients leave a field out in three ways. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional());

/** A payment without its CorrelationID. Lengths are ISO 20022's. */
export const paymentRequest = z.strictObject({
  debtorAccount: accountId,
  creditorAccount: accountId,
  creditorName: plainText(140),
  /** The BIC or clearing code of the creditor's bank. */
  creditorAgent: optional(plainText(35)),
  amount,
  remittance: optional(plainText(140)),
  deadlineMs: optional(z.int().min(1).max(YEAR_MS)),
});

export type PaymentRequest = z.output<typeof paymentRequest>;
