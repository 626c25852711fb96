import { happen } from '../events/catching.js';
import { compensate } from '../events/compensation.js';
import { readDefinition, type EventDefinition, type EventKind } from '../events/definition.js';
import { propagate, throwError } from '../events/propagation.js';
import { deliver } from '../events/waiting.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { interruptInside } from '../stepper/ending.js';
import type { Execution } from '../stepper/execution.js';
import { readServiceTask } from './service-task.js';

const ANYWHERE = ['signal', 'escalation', 'compensate', 'message'] as const;

/** An intermediate throw event, or an end event. */
export function readThrowEvent(xml: XmlElement, reader: Reader): Processor {
  const own = xml.name === 'endEvent' ? (['error', 'terminate', 'cancel'] as const) : (['link'] as const);
  const event = readDefinition(xml, [...ANYWHERE, ...own], reader);
  // As in Camunda, a message is sent by whatever its definition names, just as a service task would.
  const sender = xml.child('messageEventDefinition');
  if (sender?.attribute('vendor:class', 'vendor:delegateExpression', 'vendor:expression', 'vendor:type')) {
    return { ...readServiceTask(sender, reader), event };
  }
  return { ...(event && THROWERS[event.kind]?.(event)), event };
}

const THROWERS: Partial<Record<EventKind, (event: EventDefinition) => Processor>> = {
  signal: ({ name, nameAt, passing, local, async = false }) => ({
    *enter(execution) {
      const signal = nameAt?.text(execution) ?? '';
      const payload = passing?.(execution) ?? [];
      const { instanceId } = execution.process;
      const delivery = { kind: 'signal', name: signal, payload, async } as const;
      deliver(execution.run, delivery, (holder, { elementId }) => {
        const stays = local === true || holder.nodeById(elementId).event?.local === true;
        return !stays || holder.process.instanceId === instanceId;
      });
      if (!local) yield { type: 'broadcast', signal, payload, async, causeKey: execution.passKey };
      execution.complete();
    },
    check: () => (name ? [] : ['It does not say which signal it throws.']),
  }),

  error: ({ name, message }) => ({
    enter: (execution) =>
      throwError(execution, { code: name ?? '', message: message?.text(execution) ?? '' }),
  }),

  escalation: ({ name }) => ({
    *enter(execution) {
      yield* propagate(execution, 'escalation', { code: name ?? '', message: '' });
      execution.complete();
    },
  }),

  compensate: ({ name, async }) => ({
    enter(execution) {
      compensate(execution, (async && execution.parent) || execution, name);
      if (execution.children.length === 0) execution.complete();
    },
    check: (_node, { nodes }) =>
      !name || nodes.has(name) ? [] : [`Its activityRef "${name}" names nothing.`],
  }),

  terminate: ({ reach }) => ({
    *enter(execution) {
      const reason = `The process ended at "${execution.node.id}".`;
      const loop =
        reach === 'multi-instance' ? execution.scopes.find(({ isLoopBody }) => isLoopBody) : undefined;
      const scope = reach === 'all' ? execution.run.root : loop;
      if (scope) {
        scope.token.endedAtElement = execution.node.id;
        yield* interruptInside(scope, reason);
        scope.complete();
      } else if (execution.parent) {
        yield* interruptInside(execution.parent, reason, execution);
        execution.complete();
      }
    },
  }),

  cancel: () => ({
    *enter(execution) {
      if (execution.parent)
        yield* interruptInside(execution.parent, 'Its transaction was cancelled.', execution);
      compensate(execution, execution);
      if (execution.children.length === 0) yield* leaveTransaction(execution);
    },
    emptied: leaveTransaction,
    check: ({ scope }) =>
      scope?.boundaryEvents.some(({ event }) => event?.kind === 'cancel')
        ? []
        : ['It must be directly in a transaction that has a cancel event on its boundary.'],
  }),
};

function* leaveTransaction({ scopes }: Execution) {
  const transaction = scopes.slice(1).find(({ token }) => token.loopIndex === undefined);
  const boundary = transaction?.node.boundaryEvents.find(({ event }) => event?.kind === 'cancel');
  if (transaction && boundary) yield* happen(transaction, boundary);
}
