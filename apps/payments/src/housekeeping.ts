import type { Database } from '@countersign/database';
import { eventForgetter, tallier } from '@countersign/payments';
import { keepSchedule, sweeper, type SagaHost } from '@countersign/saga-host';
import type { Client } from '@temporalio/client';
import type { Settings } from './settings.js';

/** What each worker process does unasked. Any number may do it at once. Returns what stops it. */
export function startHousekeeping(
  db: Database,
  host: SagaHost,
  client: Client,
  settings: Settings,
): () => Promise<unknown> {
  const loops = [
    sweeper(host.runs, host.workflows),
    tallier(db),
    eventForgetter(db, { days: settings.EVENT_DAYS, published: settings.KAFKA_BROKERS !== undefined }),
    keepSchedule(client, {
      workflowType: 'reconciliation',
      times: settings.RECONCILE_AT,
      timeZone: settings.BANK_TIME_ZONE,
    }),
  ].map((loop) => loop.start());
  return () => Promise.all(loops.map((loop) => loop.stop()));
}
