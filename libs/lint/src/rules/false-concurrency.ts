import type { FlowNode } from '@countersign/bpmn';
import { forks, isAutomatic, startsOf, waits } from '../kinds.js';
import { named, type Rule } from '../subject.js';

const REMEDY = 'To overlap, each needs async="true" and exclusive="false".';

export const falseConcurrency: Rule = {
  severity: 'warning',
  *check({ nodes }) {
    for (const node of nodes) {
      if (node.loop?.sequential === false && isAutomatic(node) && !overlaps(node)) {
        yield [node, `Its instances look parallel, but run one after the other. ${REMEDY}`];
      }
      const inTurn = forks(node) ? node.outgoing.flatMap(({ target }) => firstWorkInTurn(target) ?? []) : [];
      if (inTurn.length > 1) {
        yield [node, `${named(inTurn)} look concurrent, but run one after the other. ${REMEDY}`];
      }
    }
  },
};

function overlaps(node: FlowNode): boolean {
  return node.asyncBefore && !node.exclusive;
}

/** A branch's first automatic work, unless it waits, meets another branch or gets a job of its own before that. */
function firstWorkInTurn(branch: FlowNode): FlowNode | undefined {
  const reached = new Set([branch]);
  for (const node of reached) {
    const joins = node.incoming.length > 1 && ['parallelGateway', 'inclusiveGateway'].includes(node.type);
    if (joins || waits(node) || overlaps(node)) continue;
    if (isAutomatic(node)) return node;
    const next = node.children.length > 0 ? startsOf(node) : node.outgoing.map(({ target }) => target);
    for (const each of next) reached.add(each);
  }
  return undefined;
}
