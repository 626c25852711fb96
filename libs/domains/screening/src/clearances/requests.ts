import { correlationId, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { actor, limit, reason, round } from '../requests.js';

const id = z.string().regex(/^\d{1,18}$/, 'must be a whole number');

export const newClearance = z.object({
  correlationId,
  round,
  approvedBy: z.array(actor).min(1).max(20),
  approvedAt: z.date(),
});

export const revocation = z.object({ id, actor, reason });

export const clearanceQuery = z.object({
  customer: plainText(255).optional(),
  state: z.enum(['active', 'expired', 'revoked']).optional(),
  before: id.optional(),
  limit,
});

export const useQuery = z.object({ id, before: id.optional(), limit });
