import type { FlowNode, Processor } from '../model.js';

/** A process or an embedded sub-process. It completes when its last token has gone. */
export function readScope(): Processor {
  return {
    enter(execution) {
      for (const start of startEvents(execution.node)) execution.spawn(start);
    },
    check(node) {
      const count = startEvents(node).length;
      return count === 1 ? [] : [`It needs one start event, but has ${count}.`];
    },
  };
}

function startEvents({ children }: FlowNode): FlowNode[] {
  return children.filter(({ type }) => type === 'startEvent');
}
