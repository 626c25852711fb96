import type { Run } from '@countersign/bpmn';
import { sql } from '@countersign/database';
import { failureCode } from '@countersign/runtime';
import { startSpan, type Span, type TraceContext } from '@countersign/telemetry';
import type { Command } from './command.js';

const find = sql<{ trace: TraceContext }>('SELECT trace FROM instance_traces WHERE root_id = $1');
const keep = sql('INSERT INTO instance_traces (root_id, trace) VALUES ($1, $2) ON CONFLICT DO NOTHING');

/** A loop over a large collection must not crowd everybody else's spans out of the exporter's queue. */
const ACTIVITIES_PER_COMMAND = 100;

/**
 * Runs a command in the trace in which its instance began, whoever gives it. Its span is exported once it has
 * committed, with one for each activity that it ended; a user task's thus lasts as long as people took.
 */
export async function traceCommand(
  { tx, instance, run }: Command,
  isNew: boolean,
  work: () => Promise<void>,
): Promise<void> {
  const [stored] = isNew ? [] : await tx.query(find, [instance.id]);
  const span = startSpan(`process ${isNew ? 'start' : 'step'}`, {
    parent: stored?.trace,
    attributes: {
      'bpmn.instance_id': instance.id,
      'bpmn.definition_id': run.root?.process.definitionId,
      // Any other business key is a caller's free text.
      'countersign.correlation_id': (instance.review && run.root?.process.businessKey) ?? undefined,
    },
  });
  if (!span) return work();
  try {
    await span.within(work);
  } catch (error) {
    span.end(failureCode(error));
    throw error;
  }
  if (!stored && run.root) tx.send(keep, [instance.id, JSON.stringify(span.context())]);
  const activities = span.within(() => activitySpans(run));
  tx.afterCommit(() => {
    for (const ended of [...activities, span]) ended.end();
  });
}

function activitySpans({ changes }: Run): Span[] {
  return changes
    .filter((change) => change.type === 'activity-ended')
    .slice(0, ACTIVITIES_PER_COMMAND)
    .flatMap(
      ({ node, startedAt, reason }) =>
        startSpan(`${node.type} ${node.id}`, {
          startedAt: new Date(startedAt),
          attributes: { 'bpmn.interrupted': Boolean(reason) },
        }) ?? [],
    );
}
