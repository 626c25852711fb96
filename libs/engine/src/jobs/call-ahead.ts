import { fireJob, step, type HandlerResult } from '@countersign/bpmn';
import { Call } from '../calls/call.js';
import { LoadedRun } from '../commands/loaded-run.js';
import type { EngineContext } from '../context.js';
import { loadInstance } from '../storage/instance-row.js';

/**
 * Steps a throwaway copy through the job's listeners and its handler, so that a slow call holds no lock. The real
 * run takes up each result, or failure, when it comes to the same call.
 */
export async function callAhead(
  context: EngineContext,
  rootId: string,
  job: { id: string; elementId: string },
): Promise<Call[]> {
  const instance = await loadInstance(context.db, 'read', 'instance', rootId);
  const { run } = await LoadedRun.resume(context, context.db, instance?.state ?? null);
  const calls: Call[] = [];
  if (!fireJob(run, job.id)) return calls;
  const steps = step(run);
  let result: HandlerResult | undefined;
  try {
    for (let next = steps.next(); !next.done; next = steps.next(result)) {
      const effect = next.value;
      if (effect.type === 'savepoint') continue;
      if (effect.type !== 'call-handler' || effect.elementId !== job.elementId) break;
      const call = new Call(context, effect);
      calls.push(call);
      result = await call.stopped;
      if (!result || run.working !== undefined) break;
    }
  } catch (error) {
    // The real run will fail in the same place, and has the calls before it to finish first.
    if (calls.length === 0) throw error;
  }
  return calls;
}
