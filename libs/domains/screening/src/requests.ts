import { correlationId, plainText } from '@countersign/runtime';
import { z } from 'zod';

export const actor = plainText(255);
export const reason = plainText(1_000);
export const limit = z.int().min(1).max(1_000).default(100);
export const round = z.int().min(1).max(1_000);

export const screenedText = z.object({
  field: z.string().regex(/^[\w.-]{1,64}$/, 'must be up to 64 letters, digits, stops and hyphens'),
  /** The longest is the remittance text of a payment in a file. */
  text: plainText(9_000),
  freeText: z.boolean().optional(),
  party: z
    .object({
      address: plainText(1_000).optional(),
      birthDate: z.iso.date('must be a date such as "1970-01-31"').optional(),
      identifiers: z.array(plainText(256)).max(50),
    })
    .optional(),
});

export const paymentToScreen = z.object({
  correlationId,
  round,
  texts: z.array(screenedText).min(1).max(50),
  relationship: z
    .object({
      customer: plainText(255),
      counterpartyName: plainText(1_000),
      counterpartyAccount: plainText(255),
    })
    .optional(),
});
