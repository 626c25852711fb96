import { cursor } from '@countersign/domain-kit';
import { optional } from '@countersign/iso20022';
import { accountId, currencyCode } from '@countersign/money';
import { correlationId, parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { dayOrTime, instantOf } from '../bank-time.js';

const PAYMENT_STATUSES = ['processing', 'in_review', 'settled', 'rejected', 'cancelled', 'blocked'] as const;

const decimal = z.string().regex(/^\d{1,20}(\.\d{1,10})?$/, 'must be a decimal number, such as 12.50');

/** The last payment of a page: its time in microseconds, its position in its file, and its CorrelationID. */
const place = z.tuple([
  z.string().regex(/^\d{1,16}$/),
  z
    .int()
    .min(0)
    .max(2 ** 31 - 1),
  correlationId,
]);

/** A payment must pass every filter that is given. */
export const searchRequest = z.strictObject({
  correlationId: optional(correlationId),
  endToEndId: optional(plainText(140)),
  /** The debtor's or the creditor's. */
  account: optional(accountId),
  status: optional(z.enum(PAYMENT_STATUSES, `must be one of ${PAYMENT_STATUSES.join(', ')}`)),
  currency: optional(z.string().toUpperCase().pipe(currencyCode)),
  amount: optional(decimal),
  minAmount: optional(decimal),
  maxAmount: optional(decimal),
  from: optional(dayOrTime),
  to: optional(dayOrTime),
  file: optional(correlationId),
  after: optional(cursor(place)),
  limit: optional(z.coerce.number().int().min(1).max(200)).transform((limit) => limit ?? 50),
});

export type Search = Omit<z.output<typeof searchRequest>, 'from' | 'to'> &
  Record<'from' | 'to', Date | undefined>;

export function parseSearch(sent: unknown, timeZone: string): Search {
  const { from, to, ...search } = parseOrRefuse(searchRequest, sent);
  return { ...search, from: instantOf(from, 'start', timeZone), to: instantOf(to, 'end', timeZone) };
}
