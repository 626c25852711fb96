import type { screening } from '@countersign/contracts';
import { sql, type Database } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import { selectionOf } from '@countersign/domain-kit';
import { CSV_START, csvRows } from '@countersign/iso20022';
import type { Amount } from '@countersign/money';
import { HIT_REVIEW } from '@countersign/payment-sagas';
import { correlationId, parseOrRefuse } from '@countersign/runtime';
import type { Conversation } from '@countersign/saga-host';
import { z } from 'zod';
import { dayOrTime, instantOf } from '../bank-time.js';
import type { PaymentOrder } from '../orders/payment-order.js';
import { agreeing, roundOf } from './hit-decisions.js';

/** A hit that people decided to block or to reject. */
export interface StoppedHit {
  correlationId: string;
  /** `payment`, or `return` for one on its way back. */
  saga: string;
  decision: string;
  decidedAt: Date;
  decidedBy: string[];
  amount: Amount;
  debtorAccount: string;
  debtorName: string;
  creditorAccount: string;
  creditorName: string;
  creditorAgent?: string | undefined;
  remittance?: string | undefined;
  endToEndId?: string | undefined;
  matches: screening.Match[];
}

type Row = Pick<Conversation, 'correlationId' | 'topic' | 'decision'> & {
  outcome: string;
  closedAt: Date;
  saga: string;
  input: PaymentOrder & { paymentsDebtorAccount?: string };
};

const PAGE = 100;

export const hitQuery = z
  .strictObject({
    from: dayOrTime,
    to: dayOrTime,
    decision: z.enum(['block', 'reject']).optional(),
    /** The CorrelationID of the last hit of the page before. */
    after: correlationId.optional(),
    limit: z.coerce.number().int().min(1).max(PAGE).default(PAGE),
  })
  .refine(({ from, to }) => !from || !to || from.slice(0, 10) <= to.slice(0, 10), {
    path: ['to'],
    error: 'must not be before "from"',
  });

/** Either decision ends a saga, so each has at most one. */
const STOPPED = `outcome IN ('block', 'reject') AND topic LIKE '${HIT_REVIEW}:%'`;

const find = sql<Row>(`
  SELECT correlation_id AS "correlationId", topic, outcome, decision, closed_at AS "closedAt", saga, input
  FROM conversation JOIN run USING (correlation_id)
  WHERE ${STOPPED} AND closed_at >= $1 AND closed_at < $2 AND outcome = coalesce($3, outcome)
    AND (closed_at, correlation_id) > (
      coalesce((SELECT min(closed_at) FROM conversation WHERE correlation_id = $4 AND ${STOPPED}), '-infinity'), $4)
  ORDER BY closed_at, correlation_id LIMIT $5`);

/** What a bank must report to its authorities, by the date of the decision. */
export class StoppedHits {
  constructor(
    private readonly db: Database,
    private readonly domains: Domains,
    private readonly timeZone: string,
  ) {}

  /** Oldest first. */
  async page(query: unknown): Promise<StoppedHit[]> {
    const { from, to, decision = null, after = '', limit } = parseOrRefuse(hitQuery, query);
    const start = instantOf(from, 'start', this.timeZone) ?? '-infinity';
    const end = instantOf(to, 'end', this.timeZone) ?? 'infinity';
    const rows = await this.db.query(find, [start, end, decision, after, limit]);
    if (rows.length === 0) return [];

    const selection = selectionOf(rows.map((row) => row.correlationId));
    const { assessments } = await this.domains.screening.retrieveRegulatoryComplianceAssessment({
      selection,
    });
    return rows.map((row) => {
      const { rounds = [] } = assessments.find((each) => each.correlationId === row.correlationId) ?? {};
      return hitOf(row, rounds.find(({ round }) => round === roundOf(row))?.matches ?? []);
    });
  }

  /** All of them, a row for each hit. A bad query is refused before anything is sent. */
  async csv(query: object): Promise<AsyncIterable<string>> {
    const pageAfter = (after?: string) => this.page({ ...query, after, limit: PAGE });
    let hits = await pageAfter();
    return (async function* () {
      yield CSV_START + csvRows([Object.keys(COLUMNS)]);
      for (; hits.length > 0; hits = await pageAfter(hits.at(-1)?.correlationId))
        yield csvRows(hits.map((hit) => Object.values(COLUMNS).map((cell) => cell(hit))));
    })();
  }
}

function hitOf(row: Row, matches: screening.Match[]): StoppedHit {
  const { amount, creditorAccount, creditorName, creditorAgent, remittance, endToEndId } = row.input;
  return {
    correlationId: row.correlationId,
    saga: row.saga,
    decision: row.outcome,
    decidedAt: row.closedAt,
    decidedBy: agreeing(row).map(({ subject }) => subject),
    amount,
    debtorAccount: row.input.paymentsDebtorAccount ?? row.input.debtorAccount,
    debtorName: row.input.debtorHolder,
    ...{ creditorAccount, creditorName, creditorAgent, remittance, endToEndId },
    matches,
  };
}

/** A line of the cell for each match, so that a sum of the amounts counts each payment once. */
const ofMatches = (cell: (match: screening.Match) => string) => (hit: StoppedHit) =>
  hit.matches.map(cell).join('\n');

const COLUMNS: Record<string, (hit: StoppedHit) => string | undefined> = {
  decidedAt: (hit) => hit.decidedAt.toISOString(),
  decision: (hit) => hit.decision,
  decidedBy: (hit) => hit.decidedBy.join('\n'),
  correlationId: (hit) => hit.correlationId,
  saga: (hit) => hit.saga,
  endToEndId: (hit) => hit.endToEndId,
  amount: (hit) => hit.amount.value,
  currency: (hit) => hit.amount.currency,
  debtorAccount: (hit) => hit.debtorAccount,
  debtorName: (hit) => hit.debtorName,
  creditorAccount: (hit) => hit.creditorAccount,
  creditorName: (hit) => hit.creditorName,
  creditorAgent: (hit) => hit.creditorAgent,
  remittance: (hit) => hit.remittance,
  field: ofMatches((match) => match.field),
  screenedText: ofMatches((match) => match.screenedText),
  list: ofMatches((match) => `${match.source}@${match.listVersion}`),
  entryId: ofMatches((match) => match.entryId),
  entryName: ofMatches((match) => match.entryName),
  matchedName: ofMatches((match) => match.matchedName),
  score: ofMatches((match) => String(match.score)),
  programmes: ofMatches((match) => match.programmes.join(' ')),
};
