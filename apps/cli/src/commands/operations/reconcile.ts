import type { Reconciliation } from '@countersign/client';
import type { CommonOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { requireSystem } from '../../system/system.js';

export default async function reconcile(options: CommonOptions): Promise<void> {
  const auditor = (await requireSystem(options)).client('auditor');
  const result = await auditor.reconcile();
  printResult(options, result, describeReconciliation(result));
  if (!result.whole) process.exitCode = 1;
}

export function describeReconciliation({ whole, breaks, checked }: Reconciliation): string {
  const scope = `Payments checked: ${checked.ended} ended, ${checked.unfinished} unfinished.`;
  if (whole) return `The books are whole. ${scope}`;
  const rows = breaks.map(({ check, subject, detail }) => [check, subject, detail]);
  return `The books are not whole. ${scope}\n\n${table(rows)}`;
}
