import { upstreamOf } from '../graph.js';
import type { FlowNode, ProcessModel } from '../model.js';
import type { Execution } from './execution.js';
import { within } from './move-tokens.js';

/**
 * The ids of the people's steps that `target` puts before one of the process's tokens, and its own model does not.
 * After a migration they would count as done, and by nobody.
 */
export function passedOver(process: Execution, target: ProcessModel): string[] {
  const named = [...target.nodes.values()].flatMap(({ processor }) => processor.traits?.differentFrom ?? []);
  const isPeoples = ({ id, type }: FlowNode) => /^(userTask|callActivity)$/.test(type) || named.includes(id);
  const missed = [...new Set(within(process).map(({ node }) => node))].flatMap((node) => {
    const next = target.nodes.get(node.id);
    const known = new Set(before(node).map(({ id }) => id));
    return next ? before(next).filter((other) => isPeoples(other) && !known.has(other.id)) : [];
  });
  return [...new Set(missed.map(({ id }) => id))];
}

/** What a token may have met, at any depth, when it first comes to `node`. */
function before(node: FlowNode): FlowNode[] {
  const reached = new Set(node.scope?.children.filter((at) => at.incoming.length === 0 && !at.attachedTo));
  for (const at of reached) {
    if (at === node) continue;
    for (const next of [...at.outgoing.map(({ target }) => target), ...at.boundaryEvents]) reached.add(next);
  }
  const earlier = [...upstreamOf([node], () => false)].filter((at) => at !== node && reached.has(at));
  return [...earlier.flatMap(withContents), ...(node.scope ? before(node.scope) : [])];
}

function withContents(node: FlowNode): FlowNode[] {
  return [node, ...node.children.flatMap(withContents)];
}
