import { startEvents, type FlowNode } from '@countersign/bpmn';
import { forks, isAutomatic, joins, waits } from '../kinds.js';
import { reversed, spread } from '../spread.js';
import { named, type Rule } from '../subject.js';

const REMEDY = 'To overlap, each needs async="true" and exclusive="false".';

export const falseConcurrency: Rule = {
  severity: 'warning',
  *check({ nodes }) {
    const firstWork = firstWorkInTurn(nodes);
    for (const node of nodes) {
      if (node.loop?.sequential === false && isAutomatic(node) && !overlaps(node)) {
        yield [node, `Its instances look parallel, but run one after the other. ${REMEDY}`];
      }
      const inTurn = forks(node) ? node.outgoing.flatMap(({ target }) => firstWork.get(target) ?? []) : [];
      if (inTurn.length > 1) {
        yield [node, `${named(inTurn)} look concurrent, but run one after the other. ${REMEDY}`];
      }
    }
  },
};

function overlaps(node: FlowNode): boolean {
  return node.asyncBefore && !node.exclusive;
}

/** The first automatic work from each node on, unless a token waits, joins or gets a job of its own before that. */
function firstWorkInTurn(nodes: FlowNode[]): Map<FlowNode, FlowNode> {
  const onward = (node: FlowNode) => {
    if (joins(node) || waits(node) || overlaps(node)) return [];
    return node.children.length > 0 ? startEvents(node) : node.outgoing.map(({ target }) => target);
  };
  const work = nodes.filter((node) => isAutomatic(node) && !overlaps(node));
  return spread(
    work.map((node) => [node, node]),
    reversed(nodes, onward),
  );
}
