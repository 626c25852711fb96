import type { WorkflowHandle } from '@temporalio/client';

/** Every value in a workflow's history, payloads included, as Temporal Web would show it. */
export async function historyText(workflow: WorkflowHandle): Promise<string> {
  return valuesOf(await workflow.fetchHistory()).join('\n');
}

function valuesOf(node: unknown): string[] {
  if (ArrayBuffer.isView(node)) return [new TextDecoder().decode(node as Uint8Array)];
  return typeof node === 'object' && node !== null ? Object.values(node).flatMap(valuesOf) : [String(node)];
}
