import { positiveMoney } from '@countersign/money';
import { correlationId } from '@countersign/runtime';
import { z } from 'zod';
import { subject } from './account-terms.js';
import { anyAccountId } from './items.js';

export const newReservation = z.object({
  correlationId,
  debtorAccount: anyAccountId,
  amount: positiveMoney,
  initiator: subject.or(z.literal('')),
  creditAccount: anyAccountId.or(z.literal('')),
});

export const newBooking = z.object({
  correlationId,
  creditAccount: anyAccountId,
  notAfter: z.date().optional(),
});
