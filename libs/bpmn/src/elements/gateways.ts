import { arm } from '../events/waiting.js';
import { upstreamOf } from '../graph.js';
import type { Flow, FlowNode, Processor } from '../model.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';
import { flowsThatHold } from '../stepper/lifecycle.js';

export function readExclusiveGateway(): Processor {
  return { choose: (execution) => flowsThatHold(execution, 1) };
}

/** Waits for each event that follows it, and goes to the first that happens. */
export function readEventBasedGateway(xml: XmlElement): Processor {
  const exclusive = (xml.attribute('eventGatewayType') ?? 'Exclusive') === 'Exclusive';
  return {
    enter(execution) {
      for (const { target } of execution.node.outgoing) arm(execution, target);
    },
    check: ({ outgoing }) => [
      ...(exclusive && outgoing.length > 0 ? [] : ['It must be exclusive, and lead to an event.']),
      ...outgoing
        .filter(({ target, condition }) => condition ?? !isAwaitable(target))
        .map(
          ({ id }) =>
            `"${id}" must have no condition, and lead to an event that waits or a task that receives a message.`,
        ),
    ],
  };
}

function isAwaitable({ type, event, loop }: FlowNode): boolean {
  return (
    ['intermediateCatchEvent', 'receiveTask'].includes(type) && !!event && event.kind !== 'link' && !loop
  );
}

export function readParallelGateway(): Processor {
  return {
    // Flowable counts tokens, whichever flows they came by.
    join(waiting) {
      const needed = waiting[0]?.node.incoming.length ?? 0;
      return waiting.length >= needed ? waiting.slice(0, needed) : undefined;
    },
    // As BPMN says, it takes every flow, whatever the flow's condition. The linter warns of those.
    *choose({ node }) {
      yield* [];
      return node.outgoing;
    },
  };
}

/** Waits for each token that could still reach an empty incoming flow, unless it could also reach a filled one. */
export function readInclusiveGateway(): Processor {
  return {
    join(waiting) {
      const [first] = waiting;
      if (!first) return undefined;
      const gateway = first.node;
      const byFlow = new Map(waiting.toReversed().map((execution) => [execution.token.via, execution]));
      const reaches = (filled: boolean) =>
        reachesAnyOf(
          gateway.incoming.filter(({ id }) => byFlow.has(id) === filled),
          gateway,
        );
      const [reachesEmpty, reachesFilled] = [reaches(false), reaches(true)];
      const awaited = first.parent?.children.some((other) => reachesEmpty(other) && !reachesFilled(other));
      return awaited ? undefined : [...byFlow.values()];
    },
  };
}

function reachesAnyOf(flows: Flow[], gateway: FlowNode): (execution: Execution) => boolean {
  const sources = flows.map(({ source }) => source);
  const upstream = upstreamOf(sources, (node) => node === gateway);
  return ({ node, token }) =>
    node === gateway ? flows.some(({ id }) => id === token.via) : upstream.has(node);
}
