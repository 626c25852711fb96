import type { domain } from '@countersign/contracts';
import type { Queryable } from '@countersign/database';
import { correlationId, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';

const MAX_RECORDS = 5_000;
const bound = correlationId.or(z.literal(''));

const selectionSchema = z.object({
  selection: z.object({
    correlationIds: z.array(correlationId).max(MAX_RECORDS),
    after: bound,
    upTo: bound,
    limit: z.number().max(MAX_RECORDS),
  }),
});

export function selectionOf(correlationIds: string[]): domain.Selection {
  return { correlationIds, after: '', upTo: '', limit: correlationIds.length };
}

/** Runs `select`, which ends in a WHERE clause, for the selected values of its column `correlation_id`. */
export async function selecting<Row>(
  db: Queryable,
  select: string,
  selection: domain.Selection | undefined,
): Promise<Row[]> {
  const { correlationIds, after, upTo, limit } = parseOrRefuse(selectionSchema, { selection }).selection;
  const page = `ORDER BY correlation_id LIMIT ${limit || MAX_RECORDS}`;
  return correlationIds.length > 0
    ? db.query(`${select} AND correlation_id = ANY ($1) ${page}`, [correlationIds])
    : db.query(`${select} AND correlation_id > $1 AND ($2 = '' OR correlation_id <= $2) ${page}`, [
        after,
        upTo,
      ]);
}
