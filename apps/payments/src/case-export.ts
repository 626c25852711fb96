import { chainOf } from '@countersign/audit';
import type { Caller } from '@countersign/auth';
import type { Timeline } from '@countersign/payments';
import type { Conversation } from '@countersign/saga-host';
import type { Api } from './api.js';
import { sagaView, type SagaView } from './saga-view.js';

export interface CaseExport {
  saga: SagaView & { initiator: string };
  timeline: Timeline;
  reviews: Conversation[];
  trail: Awaited<ReturnType<Api['audit']['evidence']>>;
}

/** The saga side's half of a case. It comes from PostgreSQL and the domains, so it outlasts Temporal's retention. */
export async function exportCase(
  { audit, db, host, timelines }: Api,
  auditor: Caller,
  id: string,
): Promise<CaseExport> {
  const timeline = await timelines.read(auditor, id);
  const run = await host.sagas.read(timeline.saga, auditor, id);
  await audit.seal();
  return {
    saga: { ...sagaView(host, run), initiator: run.initiator },
    timeline,
    reviews: await host.conversations.of(db, id),
    trail: await audit.evidence(chainOf(`cases/${id}`)),
  };
}
