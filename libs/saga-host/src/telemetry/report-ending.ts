import { log } from '@countersign/runtime';
import { annotate, counter, durations } from '@countersign/telemetry';
import type { Run } from '../runs/run.js';

const endings = counter('sagas_ended', 'Sagas that this process ended, those in files included.', [
  'saga',
  'status',
]);
const lasted = durations(
  'saga',
  'From acceptance to ending, of the sagas that waited for no person or file.',
  ['saga'],
);

/** For a run that this process has just ended. A chunk's members are only counted: they end by the thousand. */
export function reportEnding(run: Run): void {
  const { correlationId, saga, status, reason, createdAt, endedAt } = run;
  endings.inc({ saga, status });
  if (run.inChunk) return;
  if (endedAt && !run.hasConversations && run.batchId === null)
    lasted.observe({ saga }, Math.max(0, +endedAt - +createdAt) / 1_000);
  annotate({ 'countersign.status': status, 'countersign.reason': reason ?? undefined });
  log.info({ correlationId, saga, status, reason: reason ?? undefined }, 'a saga ended');
}
