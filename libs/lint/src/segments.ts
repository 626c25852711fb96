import type { FlowNode, ProcessModel } from '@countersign/bpmn';
import { isAutomatic, startsOf, waits } from './kinds.js';

/** All that one transaction may do, over every choice of flows. */
export interface Segment {
  /** What opens it: the start of an instance, the end of a wait, or a job. */
  trigger: 'start' | 'wait' | 'job';
  from: string;
  runs: string[];
  /** Where its tokens come to rest. Empty if it can only end them. */
  until: string[];
}

/** A token's way through a node. A transaction can end before any of these. */
const PHASES = ['arrive', 'work', 'leave', 'depart'] as const;
type Phase = (typeof PHASES)[number];

interface Point {
  node: FlowNode;
  phase: Phase;
}

export interface Walk {
  /** In the order in which they are first reached. */
  runs: Set<FlowNode>;
  until: Set<FlowNode>;
}

/** Events that are thrown inside a transaction, and caught in it. */
const THROWN = ['error', 'escalation', 'cancel', 'compensate'];

export function segmentsOf(model: ProcessModel): Segment[] {
  const ids = (nodes: Set<FlowNode>) => [...nodes].map(({ id }) => id);
  return [...model.nodes.values()].flatMap((node) =>
    openingsAt(model, node).map(([trigger, phase]) => {
      const { runs, until } = walk(model, node, phase);
      return { trigger, from: node.id, runs: ids(runs), until: ids(until) };
    }),
  );
}

/** Follows every flow from a phase of a node until the transaction ends, or until it has run a node that is `enough`. */
export function walk(
  model: ProcessModel,
  from: FlowNode,
  phase: Phase,
  enough?: (node: FlowNode) => boolean,
): Walk {
  const found: Walk = { runs: new Set(), until: new Set() };
  const points = new Map([[`${phase} ${from.id}`, { node: from, phase }]]);
  for (const point of points.values()) {
    const { node } = point;
    if (point.phase === 'work' && !waits(node)) {
      found.runs.add(node);
      if (enough?.(node)) break;
    }
    if (commitsAfter(model, point)) found.until.add(node);
    else for (const next of following(point)) points.set(`${next.phase} ${next.node.id}`, next);
  }
  return found;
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

function commitsAfter(model: ProcessModel, { node, phase }: Point): boolean {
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
      if (node.children.length > 0) return arriveAt(startsOf(node));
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
