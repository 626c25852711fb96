import type { CommonOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { SERVICES, requireSystem } from '../../system/system.js';

export default async function alerts(options: CommonOptions): Promise<void> {
  const client = (await requireSystem(options)).client('operator');
  const ofEach = SERVICES.map(async (service) =>
    (await client.listAlerts(service)).items.map((alert) => ({ service, ...alert })),
  );
  const newest = (await Promise.all(ofEach)).flat().sort((a, b) => b.raisedAt.localeCompare(a.raisedAt));
  const rows = newest.map(({ raisedAt, service, kind, correlationId, detail }) => [
    raisedAt,
    service,
    kind,
    correlationId ?? '',
    detail,
  ]);
  printResult(options, newest, rows.length > 0 ? table(rows) : 'There are no alerts.');
}
