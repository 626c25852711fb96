import type { FlowNode, ProcessModel } from '@countersign/bpmn';
import { isAutomatic, waits } from './kinds.js';
import { spread } from './spread.js';
import { THROWN, Transactions, commitsAfter, type Phase } from './transactions.js';

/** All that one transaction may do, over every choice of flows. */
export interface Segment {
  /** What opens it: the start of an instance, the end of a wait, or a job. */
  trigger: 'start' | 'wait' | 'job';
  from: string;
  runs: string[];
  /** Where its tokens come to rest. Empty if it can only end them. */
  until: string[];
}

export function segmentsOf(model: ProcessModel): Segment[] {
  const transactions = new Transactions(model);
  return [...model.nodes.values()].flatMap((node) =>
    openingsAt(model, node).map(([trigger, phase]) => {
      const points = [...spread([[transactions.at(node, phase), true]], transactions.next).keys()];
      const runs = points.filter(
        (point) => point.phase === 'work' && (isAutomatic(point.node) || !waits(point.node)),
      );
      const until = points.filter((point) => commitsAfter(model, point));
      return { trigger, from: node.id, runs: runs.map(idOf), until: [...new Set(until.map(idOf))] };
    }),
  );
}

function idOf({ node }: { node: FlowNode }): string {
  return node.id;
}

function openingsAt(model: ProcessModel, node: FlowNode): [Segment['trigger'], Phase][] {
  const openings: [Segment['trigger'], Phase][] = [];
  const isCaught = node.attachedTo ?? (node.type === 'startEvent' && node.scope?.triggeredByEvent);
  if (node.type === 'startEvent' && node.scope === model.root) openings.push(['start', 'arrive']);
  if (isCaught && !THROWN.includes(node.event?.kind ?? '')) openings.push(['wait', 'arrive']);
  if (node.asyncBefore) openings.push(['job', 'work']);
  if (node.type === 'callActivity' || (waits(node) && node.type !== 'eventBasedGateway')) {
    openings.push(['wait', 'leave']);
  }
  if (commitsAfter(model, { node, phase: 'leave' })) openings.push(['job', 'depart']);
  return openings;
}
