import { startEvents } from '../elements/scope.js';
import type { FlowNode } from '../model.js';
import { isActivity } from './read-node.js';
import type { Reader } from './reader.js';
import type { XmlElement } from './xml.js';

/** Joins up what no sequence flow does: link events, event sub-processes and compensation handlers. */
export function linkUnseen(
  nodes: ReadonlyMap<string, FlowNode>,
  containers: XmlElement[],
  reader: Reader,
): void {
  for (const node of nodes.values()) {
    if (node.triggeredByEvent) node.scope?.eventStarts.push(...startEvents(node));
    if (node.type === 'intermediateThrowEvent' && node.event?.kind === 'link') followLink(node, reader);
  }
  for (const association of containers.flatMap((container) => container.peek('association'))) {
    const [source, target] = ['sourceRef', 'targetRef'].map((end) =>
      nodes.get(association.attribute(end) ?? ''),
    );
    if (source?.attachedTo && source.event?.kind === 'compensate' && target && isActivity(target.type)) {
      source.attachedTo.compensator = target;
    }
  }
}

function followLink(source: FlowNode, reader: Reader): void {
  const name = source.event?.name;
  const [target, another] = (source.scope?.children ?? []).filter(
    ({ type, event }) => type === 'intermediateCatchEvent' && event?.kind === 'link' && event.name === name,
  );
  if (!target || another) {
    const message = `Its scope needs one link event that catches "${name ?? ''}".`;
    reader.problems.push({ elementId: source.id, line: source.line, message });
    return;
  }
  const flow = { id: `link ${source.id}`, source, target, listeners: [] };
  source.outgoing.push(flow);
  target.incoming.push(flow);
}
