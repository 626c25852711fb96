import { z } from 'zod';

const DEFAULT_LIMIT = 100;

/** A list's `after` and `limit`, from a query string or a gRPC message. */
export function paging(most: number): { after: z.ZodType<string>; limit: z.ZodType<number> } {
  return {
    after: z.string().max(1_000).default(''),
    limit: z.coerce.number().int().min(1).max(most, `must be at most ${most}`).default(DEFAULT_LIMIT),
  };
}
