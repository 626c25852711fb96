import { LIMITS } from '../limits.js';
import type { FlowNode } from '../model.js';
import type { Execution } from '../stepper/execution.js';
import type { Run } from '../stepper/run.js';
import type { Subscription, Variable } from '../stepper/state.js';

/** The events that can happen to a token for as long as it is active, apart from its own. */
export function eventsAwaitedBy({
  node,
  token,
  isLoopBody,
}: Pick<Execution, 'node' | 'token' | 'isLoopBody'>): FlowNode[] {
  return [
    ...(token.loopIndex === undefined ? node.boundaryEvents : []),
    ...(isLoopBody ? [] : node.eventStarts),
  ];
}

/** Sets the event's timer or subscription. Errors and the like need neither: their catcher is looked for when they are thrown. */
export function arm(holder: Execution, node: FlowNode): void {
  const { event, id: elementId } = node;
  if (event?.kind === 'timer') {
    // A token must not wait for ever on a cycle that is over.
    const over = node.type === 'intermediateCatchEvent' ? { dueAt: holder.now } : undefined;
    const turn = event.schedule?.(holder) ?? over;
    if (turn) holder.addJob({ kind: 'timer', elementId, ...turn });
  } else if (event?.kind === 'message' || event?.kind === 'signal' || event?.kind === 'conditional') {
    const name = event.nameAt?.text(holder) ?? '';
    if (name.length > LIMITS.nameCharacters) {
      throw new Error(`The name of a ${event.kind} may have ${LIMITS.nameCharacters} characters.`);
    }
    const subscription = {
      id: holder.run.context.newId(),
      kind: event.kind,
      name,
      elementId,
      held: event.watches?.look(holder),
    };
    (holder.token.subscriptions ??= []).push(subscription);
    holder.reindex();
    holder.record({ type: 'subscribed', subscription }, node);
  }
}

export function disarm(holder: Execution, matches: (elementId: string) => boolean = () => true): void {
  const { token } = holder;
  holder.removeJobs(({ elementId }) => matches(elementId));
  for (const subscription of token.subscriptions ?? []) {
    if (matches(subscription.elementId)) holder.record({ type: 'unsubscribed', subscription });
  }
  token.subscriptions &&= token.subscriptions.filter(({ elementId }) => !matches(elementId));
}

export interface Delivery {
  kind: 'message' | 'signal';
  name: string;
  payload: Variable[];
  /** Whether each catcher goes on in a job of its own. */
  async?: boolean | undefined;
}

/** Plans the catching of a message or a signal by those that wait for it now. Returns how many do. */
export function deliver(
  run: Run,
  { kind, name, payload, async }: Delivery,
  only: (holder: Execution, subscription: Subscription) => boolean = () => true,
): number {
  const wants = (subscription: Subscription) => subscription.kind === kind && subscription.name === name;
  let count = 0;
  for (const holder of run.with(`${kind} ${name}`)) {
    for (const subscription of holder.token.subscriptions?.filter(wants) ?? []) {
      if (!only(holder, subscription)) continue;
      const { id, elementId } = subscription;
      const operation = { type: 'catch', tokenId: holder.id, name: id, payload } as const;
      if (async) holder.addJob({ kind: 'signal', elementId, dueAt: holder.now, operations: [operation] });
      else run.agenda.push(operation);
      count++;
    }
  }
  return count;
}
