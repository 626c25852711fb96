import type { seam } from '@countersign/contracts';
import { sql, type Queryable } from '@countersign/database';
import { parseOrRefuse } from '@countersign/runtime';
import { NIL } from 'uuid';
import { z } from 'zod';

const PAGE = 1_000;

const request = z.object({ after: z.guid().or(z.literal('')) });
const openAfter = sql<{ id: string; correlationId: string; step: string }>(`
  SELECT instance_id AS id, correlation_id AS "correlationId", step FROM cases
  WHERE state = 'open' AND instance_id > $1 ORDER BY instance_id LIMIT ${PAGE}`);

/** For the saga side's reconciliation. It learns only keys that it gave. */
export async function listOpenConversations(
  db: Queryable,
  sent: seam.ListOpenConversationsRequest,
): Promise<seam.ListOpenConversationsResponse> {
  const rows = await db.query(openAfter, [parseOrRefuse(request, sent).after || NIL]);
  return { conversations: rows.map(({ id, ...key }) => key), next: rows[PAGE - 1]?.id ?? '' };
}
