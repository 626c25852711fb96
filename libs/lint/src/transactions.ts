import { startEvents, type FlowNode, type ProcessModel } from '@countersign/bpmn';
import { isAutomatic, waits } from './kinds.js';

/** A token's way through a node. A transaction can end between any two of these. */
const PHASES = ['arrive', 'work', 'leave', 'depart'] as const;
export type Phase = (typeof PHASES)[number];

export interface Point {
  node: FlowNode;
  phase: Phase;
}

/** Events that are thrown inside a transaction, and caught in it. */
export const THROWN = ['error', 'escalation', 'cancel', 'compensate'];

/** A process as the steps that a token can take without a commit. */
export class Transactions {
  readonly points: Point[];
  private readonly byName: Map<string, Point>;

  constructor(private readonly model: ProcessModel) {
    this.points = [...model.nodes.values()].flatMap((node) => PHASES.map((phase) => ({ node, phase })));
    this.byName = new Map(this.points.map((point) => [`${point.phase} ${point.node.id}`, point]));
  }

  /** Always the same object, so that it can be a key. */
  at(node: FlowNode, phase: Phase): Point {
    return this.byName.get(`${phase} ${node.id}`) ?? { node, phase };
  }

  readonly next = (point: Point): Point[] =>
    commitsAfter(this.model, point) ? [] : following(point).map(({ node, phase }) => this.at(node, phase));
}

export function commitsAfter(model: ProcessModel, { node, phase }: Point): boolean {
  if (phase === 'arrive') return node.asyncBefore;
  if (phase === 'work') return waits(node);
  const commitsAlone =
    model.transaction === 'activity' && (isAutomatic(node) || node.type === 'callActivity');
  return phase === 'leave' && (node.asyncAfter || commitsAlone);
}

/** A called process may never wait, so the caller's transaction is taken to go on through it. */
function following({ node, phase }: Point): Point[] {
  const arriveAt = (nodes: FlowNode[]) => nodes.map((next): Point => ({ node: next, phase: 'arrive' }));
  switch (phase) {
    case 'arrive':
      return [{ node, phase: 'work' }];
    case 'work':
      if (node.children.length > 0) return arriveAt(startEvents(node));
      return [{ node, phase: 'leave' }, ...arriveAt(catchersOfThrow(node))];
    case 'leave':
      return [{ node, phase: 'depart' }];
    case 'depart':
      if (node.outgoing.length > 0) return arriveAt(node.outgoing.map(({ target }) => target));
      return node.scope?.scope && node.event?.kind !== 'error' ? [{ node: node.scope, phase: 'leave' }] : [];
  }
}

function catchersOfThrow(thrower: FlowNode): FlowNode[] {
  const throws = ['endEvent', 'intermediateThrowEvent'].includes(thrower.type);
  const kind = throws ? thrower.event?.kind : undefined;
  if (kind === undefined) return thrower.boundaryEvents.filter(({ event }) => event?.kind === 'error');
  const catchers: FlowNode[] = [];
  for (let { scope } = thrower; scope && THROWN.includes(kind); scope = scope.scope) {
    catchers.push(
      ...[...scope.boundaryEvents, ...scope.eventStarts].filter(({ event }) => event?.kind === kind),
    );
  }
  return catchers;
}
