import type { AuditEvent } from '@countersign/audit';
import { appendEntry, eventsOf } from '../audit/chain.js';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { isApprovedAllAlong } from '../instances/guarded.js';
import { lapseQuestions } from '../questions/lapse.js';
import { outcomeOf } from '../tasks/review.js';
import { writeHistory } from './write-history.js';
import { writeCalledInstances, writeInstance, type NewInstance } from './write-instance.js';
import { writeJobs } from './write-jobs.js';
import { writeSubscriptions } from './write-subscriptions.js';
import { writeTasks } from './write-tasks.js';

/** What is stored, so that only the difference need be written. */
export interface Baseline {
  created: NewInstance | undefined;
  involvedCount: number;
}

/** Sends everything that follows from a run's changes. */
export async function write(
  context: EngineContext,
  { tx, instance, run }: Command,
  baseline: Baseline,
  events: AuditEvent[],
): Promise<void> {
  appendEntry(context, tx, instance, {
    at: run.context.now,
    actor: run.actor,
    events: [...events, ...eventsOf(run.changes, instance.id)],
  });
  const tasksBefore = [...run.tokens.changed.keys()].flatMap((id) => run.stored.peek(id)?.task ?? []);
  writeTasks(tx, instance, run, tasksBefore);
  const state = context.states.write(tx, instance, run);
  writeHistory(tx, run);
  writeJobs(context, tx, instance.id, run, { inLine: !!state?.apart });
  writeSubscriptions(tx, instance.id, run);
  writeInstance(tx, instance, run, baseline, state);
  writeCalledInstances(tx, instance, run, baseline);
  context.changes.announce(tx, instance);

  for (const change of run.changes) {
    if (change.type === 'saga-requested') {
      const { key, saga, input } = change;
      let process = change.node;
      while (process.scope) process = process.scope;
      // The root answers for what it calls, since an approved model can call only approved ones.
      const approved = await isApprovedAllAlong(tx, instance.id);
      context.sagas.requestSaga(tx, { rootId: instance.id, key, saga, input, model: process.id, approved });
    } else if (change.type === 'process-ended' && change.instanceId === instance.id && instance.review) {
      const outcome = change.reason === null ? outcomeOf(instance.review, change.token.variables) : undefined;
      lapseQuestions(tx, instance.id, run.context.now);
      await context.sagas.reviewEnded(tx, { instanceId: instance.id, outcome, votes: instance.review.votes });
    }
  }
}
