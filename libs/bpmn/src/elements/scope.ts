import type { FlowNode, Processor } from '../model.js';

/** A process or a sub-process of any kind. It completes when its last token has gone. */
export function readScope(): Processor {
  return {
    enter(execution) {
      const { node, token } = execution;
      const start = token.startAt ? execution.nodeById(token.startAt) : defaultStart(node);
      if (start) execution.spawn(start);
    },
    check(node) {
      const starts = startEvents(node);
      const plain = starts.filter(({ event }) => !event).length;
      if (starts.length === 0 || plain > 1)
        return [`It needs one start event with no trigger, but has ${plain}.`];
      const connected = node.incoming.length + node.outgoing.length + node.boundaryEvents.length > 0;
      return node.triggeredByEvent && (connected || node.loop)
        ? ['An event sub-process has no flows, boundary events or multi-instance of its own.']
        : [];
    },
  };
}

/** Where it begins when no trigger says: as in Flowable, at the first start event if each has a trigger. */
export function defaultStart(scope: FlowNode): FlowNode | undefined {
  const starts = startEvents(scope);
  return starts.find(({ event }) => !event) ?? starts[0];
}

export function startEvents({ children }: FlowNode): FlowNode[] {
  return children.filter(({ type }) => type === 'startEvent');
}
