import type {
  AuditEntry,
  AuditEvidence,
  AuditQuery,
  AuditVerification,
  ExportedCase,
} from '../types/audit.js';
import { ApiError, path, type Http } from '../http.js';
import type { ServiceName } from '../types/payments.js';

/** Each service keeps a trail of its own. */
export class AuditClient {
  constructor(private readonly services: Record<ServiceName, Http>) {}

  /** Newest first. `next` may lead on even from an empty page. */
  entries(
    service: ServiceName,
    query: AuditQuery = {},
  ): Promise<{ items: AuditEntry[]; next: number | null }> {
    return this.services[service].json('GET', '/v1/audit/entries', { query });
  }

  /** Reads the whole trail. With the `witness` of an earlier answer, it also finds a trail that was cut back. */
  verify(service: ServiceName, witness?: string): Promise<AuditVerification> {
    return this.services[service].json('GET', '/v1/audit/verification', { query: { witness } });
  }

  /** All that both services hold under a CorrelationID, or under the id of a process instance. */
  async exportCase(id: string): Promise<ExportedCase> {
    const half = <Side extends ServiceName>(service: Side) =>
      this.services[service]
        .json<ExportedCase[Side]>('GET', path`/v1/audit/cases/${id}`)
        .catch((error: unknown) => {
          if (error instanceof ApiError && error.status === 404) return error;
          throw error;
        });
    const [payments, tasks] = await Promise.all([half('payments'), half('tasks')]);
    if (payments instanceof ApiError && tasks instanceof ApiError) throw tasks;
    return {
      id,
      exportedAt: new Date().toISOString(),
      payments: payments instanceof ApiError ? null : payments,
      tasks: tasks instanceof ApiError ? null : tasks,
    };
  }
}

/** Every chain in an export, under a name for it. */
export function chainsIn({
  id,
  payments,
  tasks,
}: ExportedCase): { subject: string; evidence: AuditEvidence }[] {
  return [
    ...(payments ? [{ subject: `cases/${id}`, evidence: payments.trail }] : []),
    ...(tasks?.instances ?? []).flatMap((instance) => [
      { subject: `instances/${instance.id}`, evidence: instance.trail },
      { subject: `instances/${instance.id}/refusals`, evidence: instance.refusals },
      ...instance.deployments.map((each) => ({ subject: `deployments/${each.id}`, evidence: each.trail })),
    ]),
  ];
}
