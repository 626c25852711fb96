import { correlationId, plainText } from '@countersign/runtime';
import { z } from 'zod';

/** The ISO 20022 return reasons that we take, in our own words. */
export const RETURN_REASONS = {
  AC01: 'The account number is wrong.',
  AC04: 'The account is closed.',
  AC06: 'The account is blocked.',
  AG01: 'The account may not take such a payment.',
  AM05: 'It was paid twice.',
  AM09: 'The amount is wrong.',
  BE01: "The name is not the account holder's.",
  CUST: 'The payer asked for it back.',
  FOCR: 'It follows a request to cancel.',
  FRAD: 'The payment was fraudulent.',
  MD07: 'The account holder has died.',
  MS02: 'The creditor refused it.',
  NARR: 'The note gives the reason.',
  RR04: 'A regulation requires it.',
  TECH: 'It was sent by a technical fault.',
} as const;

const codes = Object.keys(RETURN_REASONS) as (keyof typeof RETURN_REASONS)[];
const common = { payment: correlationId, note: plainText(500) };

export const returnRequest = z.strictObject({
  ...common,
  returnReason: z.enum(codes, `must be one of ${codes.join(', ')}`),
});

export const releaseRequest = z.strictObject({
  ...common,
  to: z.enum(['creditor', 'debtor'], 'must be "creditor" or "debtor"'),
  /** The licence or the delisting that allows it. */
  authority: plainText(140),
});

export type ReturnRequest = z.output<typeof returnRequest>;
export type ReleaseRequest = z.output<typeof releaseRequest>;
