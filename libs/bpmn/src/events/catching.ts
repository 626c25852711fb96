import { UnknownVariable } from '../expressions/values.js';
import type { FlowNode } from '../model.js';
import type { Source } from '../reading/passing.js';
import { StepError } from '../step-error.js';
import type { Steps } from '../stepper/effects.js';
import { end, interrupt, interruptInside } from '../stepper/ending.js';
import type { Execution } from '../stepper/execution.js';
import type { Run } from '../stepper/run.js';
import type { Job, Variable } from '../stepper/state.js';
import { nextTurn } from './schedule.js';
import { disarm } from './waiting.js';

/** The event that `holder` waited for has happened. What follows depends only on where the event is drawn. */
export function* happen(holder: Execution, event: FlowNode, payload: Variable[] = []): Steps {
  const { parent, run } = holder;
  const target = event.attachedTo && parent ? parent : holder;
  for (const { name, value, type } of admit(event, payload, holder)) target.setVariable(name, value, type);
  const what = event.event?.kind === 'timer' ? 'fell due' : 'was caught';
  const reason = `The ${event.event?.kind ?? 'event'} "${event.name ?? event.id}" ${what}.`;

  if (event.attachedTo) {
    if (event.interrupts) yield* interrupt(holder, reason);
    parent?.spawn(event);
  } else if (event.type === 'startEvent' && event.scope) {
    if (event.interrupts) {
      yield* interruptInside(holder, reason);
      disarm(holder, (id) => holder.node.eventStarts.some((start) => start.id === id));
    }
    holder.spawn(event.scope, { startAt: event.id });
  } else if (holder.node === event) {
    disarm(holder, (id) => id === event.id);
    holder.complete();
  } else {
    const via = holder.node.outgoing.find(({ target }) => target === event)?.id;
    for (const listener of holder.node.listeners.end) yield* listener.run(holder);
    end(holder, null);
    run.removeToken(holder);
    parent?.spawn(event, { via, caught: true });
  }
}

/** What an event takes from the variables that came with its trigger: those that it maps, or else all. */
export function admit({ event }: FlowNode, payload: Variable[], holder: Execution): Variable[] {
  return event?.passing?.(sourceOf(payload, holder)) ?? payload;
}

/** Variables that came from outside, for a mapping to pick from. */
export function sourceOf(payload: Variable[], holder: Execution): Source {
  const given = new Map(payload.map((variable) => [variable.name, variable]));
  return {
    execution: holder.execution,
    now: holder.now,
    variable: (name) => given.get(name)?.value,
    variableType: (name) => given.get(name)?.type,
    variables: () => Object.fromEntries(payload.map(({ name, value }) => [name, value])),
  };
}

export function* catchSubscribed(holder: Execution, subscriptionId: string, payload?: Variable[]): Steps {
  const subscription = holder.token.subscriptions?.find(({ id }) => id === subscriptionId);
  if (subscription) yield* happen(holder, holder.nodeById(subscription.elementId), payload);
}

export function* timerFired(holder: Execution, job: Job): Steps {
  const event = holder.nodeById(job.elementId);
  const turn = event.interrupts ? undefined : nextTurn(job, holder.now);
  if (turn) holder.addJob({ kind: 'timer', elementId: event.id, ...turn });
  if (event.processor.timerFired) yield* event.processor.timerFired(holder, job) ?? [];
  else yield* happen(holder, event);
}

/** Plans the catching of each condition that has come to hold since it was last looked at. */
export function planConditions(run: Run): boolean {
  for (const holder of run.with('conditional ')) {
    for (const subscription of holder.token.subscriptions ?? []) {
      if (subscription.kind !== 'conditional') continue;
      const node = holder.nodeById(subscription.elementId);
      const watched = node.event?.watches;
      const held = watched ? watched.look(holder) : holds(holder, node);
      const fires = watched ? watched.fires(subscription.held, held) : held && !subscription.held;
      if (fires) run.plan('catch', holder, subscription.id);
      subscription.held = held;
    }
  }
  return run.agenda.length > 0;
}

/** It may well wait for a variable that nothing has set yet. */
function holds(holder: Execution, { id, event }: FlowNode): boolean {
  try {
    return event?.condition?.holds(holder) ?? false;
  } catch (error) {
    if (error instanceof UnknownVariable) return false;
    throw new StepError(id, error);
  }
}
