import { creditTransfer, optional } from '@countersign/iso20022';
import { z } from 'zod';

export { amount } from '@countersign/iso20022';

const YEAR_MS = 366 * 86_400_000;

/** A payment without its CorrelationID. */
export const paymentRequest = creditTransfer.extend({ deadlineMs: optional(z.int().min(1).max(YEAR_MS)) });

export type PaymentRequest = z.output<typeof paymentRequest>;
