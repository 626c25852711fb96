import type { FlowNode } from './model.js';

/** The nodes from which a token can reach `from`, which are among them. The walk does not pass through a `stop`. */
export function upstreamOf(from: FlowNode[], stop: (node: FlowNode) => boolean): Set<FlowNode> {
  const found = new Set(from);
  for (const node of found) {
    if (stop(node)) continue;
    for (const { source } of node.incoming) found.add(source);
    if (node.attachedTo) found.add(node.attachedTo);
  }
  return found;
}
