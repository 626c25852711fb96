import { sql, type Queryable } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import type { Pause } from '@countersign/saga-host';
import { ageInSeconds, gauges, type Gauges } from '@countersign/telemetry';
import { PAYMENT_FILE } from '../files/file-saga.js';
import type { Operations } from './operations.js';
import { reviewAges } from './review-ages.js';
import { WAITING } from './waiting.js';

interface Parts {
  db: Queryable;
  domains: Domains;
  operations: Operations;
  pause: Pause;
}

// Only partial indexes of what is unfinished are read. A file may rightly wait for days, so its due chunks stand for it.
const unfinished = sql<{ status: string; sagas: number; oldest: Date }>(`
  SELECT CASE WHEN on_people THEN 'in_review' ELSE 'processing' END AS status, count(*)::int AS sagas, min(since) AS oldest
  FROM run, ${WAITING} WHERE ended_at IS NULL AND NOT in_chunk AND saga <> '${PAYMENT_FILE}' GROUP BY 1`);
const queues = sql<{ chunk: Date | null; event: Date | null }>(`
  SELECT (
    SELECT min(greatest(due_at, created_at)) FROM run,
      LATERAL (SELECT min(due_at) AS due_at FROM file_chunk WHERE file_id = run.correlation_id) chunks
    WHERE ended_at IS NULL AND NOT in_chunk AND saga = '${PAYMENT_FILE}' AND due_at IS NOT NULL
  ) AS chunk, (SELECT at FROM event_outbox ORDER BY id LIMIT 1) AS event`);

/** What the payment service reads at each scrape. Every node reads the same, so take their `max`. */
export function paymentGauges({ db, domains, operations, pause }: Parts): Gauges[] {
  return [
    sagaGauges(db, pause),
    reviewGauges(db),
    reconciliationGauges(operations),
    watchlistGauges(domains),
  ];
}

function sagaGauges(db: Queryable, pause: Pause): Gauges {
  const help = {
    unfinished_sagas: 'Payments and other sagas that have not ended, apart from files and their chunks.',
    oldest_unfinished_saga_age_seconds:
      'How long one has had its status. One that is unwinding is processing.',
    oldest_due_chunk_age_seconds: 'How long a chunk of a file has been due.',
    oldest_event_outbox_row_age_seconds: 'Of the changes of status that are not yet in the event log.',
    processing_paused: 'Whether an operator has paused processing.',
  };
  return gauges('sagas', help, async () => {
    const [rows, [oldest], { paused }] = [
      await db.query(unfinished),
      await db.query(queues),
      await pause.state(),
    ];
    const byStatus = (valueOf: (row: (typeof rows)[number] | undefined) => number) =>
      ['processing', 'in_review'].map((status) => ({
        labels: { status },
        value: valueOf(rows.find((row) => row.status === status)),
      }));
    return {
      unfinished_sagas: byStatus((row) => row?.sagas ?? 0),
      oldest_unfinished_saga_age_seconds: byStatus((row) => ageInSeconds(row?.oldest)),
      oldest_due_chunk_age_seconds: ageInSeconds(oldest?.chunk),
      oldest_event_outbox_row_age_seconds: ageInSeconds(oldest?.event),
      processing_paused: Number(paused),
    };
  });
}

function reviewGauges(db: Queryable): Gauges {
  const help = {
    open_reviews: 'Reviews that wait for people.',
    overdue_reviews: 'Those of them that are past their deadline.',
    oldest_review_age_seconds: 'How long the oldest has been open.',
  };
  return gauges('reviews', help, async () => {
    const { open, overdue, oldestOpenedAt } = await reviewAges(db, new Date());
    return {
      open_reviews: open,
      overdue_reviews: overdue,
      oldest_review_age_seconds: ageInSeconds(oldestOpenedAt),
    };
  });
}

function reconciliationGauges(operations: Operations): Gauges {
  const help = {
    reconciliation_breaks: 'What the last reconciliation found, up to 1,000. Absent until one has run.',
    reconciliation_age_seconds: 'Since the last one ended; or, if none has run, since this process started.',
  };
  return gauges('reconciliation', help, async () => {
    const last = await operations.lastReconciliation();
    return {
      reconciliation_breaks: last?.breaks.length ?? [],
      reconciliation_age_seconds: last ? ageInSeconds(last.endedAt) : process.uptime(),
    };
  });
}

function watchlistGauges({ screening }: Domains): Gauges {
  const help = {
    watchlist_age_seconds: 'Since each list in force was last imported.',
    watchlist_problems:
      'Required lists that are missing or stale. No payment is screened while there is one.',
  };
  return gauges('watchlists', help, async () => {
    const { lists, problems } = await screening.retrieveWatchlists({});
    return {
      watchlist_age_seconds: lists
        .filter(({ state }) => state === 'in-force')
        .map(({ source, confirmedAt }) => ({ labels: { list: source }, value: ageInSeconds(confirmedAt) })),
      watchlist_problems: problems.length,
    };
  });
}
