import { startEvents, type Flow, type FlowNode, type ProcessModel } from '@countersign/bpmn';

/** Each completion of a counted node in a run. Undefined stands for no run at all. */
type Tally = readonly { node: FlowNode }[] | undefined;

export interface RunQuestion {
  counts(node: FlowNode): boolean;
  /** Counting stops here, which bounds the work. */
  enough: number;
  /** Whether a boundary event or an event sub-process, such as a deadline, may go off. */
  fires(event: FlowNode): boolean;
  /** Leaves out the runs that choose this flow. */
  excuses?(flow: Flow): boolean;
  /** Without it, calls are not followed. */
  calledBy?: (node: FlowNode) => ProcessModel | undefined;
}

/**
 * The fewest counted nodes with which a process can end, whichever way its conditions fall. It ends when its last token
 * does, which takes all the branches of a fork, or when any one token terminates it.
 */
export function shortestRun(root: FlowNode, question: RunQuestion): FlowNode[] | undefined {
  return ofProcess(root, { ...question, known: new Map() })?.map(({ node }) => node);
}

type Search = RunQuestion & { known: Map<FlowNode, Tally> };

/** A process that calls itself is taken to count nothing more in that call. */
function ofProcess(root: FlowNode, search: Search): Tally {
  if (!search.known.has(root)) search.known.set(root, []).set(root, endingsOf(root, search).ofScope);
  return search.known.get(root);
}

/** A loop whose size the model does not give is taken to be long enough. */
function repeated(once: Tally, { loop }: FlowNode, enough: number): Tally {
  const times = loop ? Math.min(loop.fewest ?? enough, enough) : 1;
  if (times === 0) return [];
  return once && Array.from({ length: times }).flatMap(() => once.map(({ node }) => ({ node })));
}

/** `ofAll` is the shortest way to a terminate event that reaches beyond the scope. */
function endingsOf(scope: FlowNode, question: Search): { ofScope: Tally; ofAll: Tally } {
  const together = (tallies: Tally[]): Tally =>
    tallies.includes(undefined)
      ? undefined
      : [...new Set(tallies.flatMap((tally) => tally ?? []))].slice(0, question.enough);
  const completing = new Map<FlowNode, Tally>();
  const endingAll = new Map<FlowNode, Tally>();
  for (const node of scope.children) {
    const inside = node.children.length > 0 ? endingsOf(node, question) : { ofScope: [], ofAll: undefined };
    const called = question.calledBy?.(node);
    const once = together([
      called ? ofProcess(called.root, question) : inside.ofScope,
      question.counts(node) ? [{ node }] : [],
    ]);
    completing.set(node, together([repeated(once, node, question.enough)]));
    endingAll.set(node, node.event?.reach === 'all' ? [] : inside.ofAll);
  }
  const mayHappen = (node: FlowNode) => node.event?.kind !== 'compensate' && question.fires(node);
  const isAsked = (flow: Flow) => !question.excuses?.(flow);

  const fromHere = settle(scope, (node, of) => {
    const isChoice = ['exclusiveGateway', 'eventBasedGateway'].includes(node.type);
    const certain = node.outgoing.filter((flow) => !isChoice && !flow.condition && flow !== node.defaultFlow);
    const onward =
      certain.length > 0 || node.outgoing.length === 0
        ? together(certain.map(({ target }) => of(target)))
        : fewest(node.outgoing.filter(isAsked).map(({ target }) => of(target)));
    const cutShort = node.boundaryEvents.filter((event) => event.interrupts && mayHappen(event));
    return fewest([together([completing.get(node), onward]), ...cutShort.map(of)]);
  });

  const upToHere = settle(scope, (node, of) => {
    if (node.type === 'startEvent') return [];
    if (node.attachedTo) return mayHappen(node) ? of(node.attachedTo) : undefined;
    const ways = node.incoming
      .filter(isAsked)
      .map(({ source }) => together([of(source), completing.get(source)]));
    return node.type === 'parallelGateway' ? together(ways) : fewest(ways);
  });

  const takeovers = scope.eventStarts.filter((event) => event.interrupts && mayHappen(event));
  const reaching = (node: FlowNode) =>
    node.triggeredByEvent && startEvents(node).some(mayHappen) ? [] : upToHere.get(node);
  const ofAll = fewest(scope.children.map((node) => together([reaching(node), endingAll.get(node)])));
  const ofScope = fewest([
    ofAll,
    ...startEvents(scope).map((start) => fromHere.get(start)),
    ...scope.children.filter(({ event }) => event?.kind === 'terminate').map((end) => upToHere.get(end)),
    ...takeovers.map((start) => start.scope && completing.get(start.scope)),
  ]);
  return { ofScope, ofAll };
}

function fewest(tallies: Tally[]): Tally {
  return tallies.reduce((best, tally) => (isFewer(tally, best) ? tally : best), undefined);
}

function isFewer(tally: Tally, than: Tally): boolean {
  return (tally?.length ?? Infinity) < (than?.length ?? Infinity);
}

/** Works out each node's tally from its neighbours', again and again until none gets smaller. That allows for loops. */
function settle(
  scope: FlowNode,
  tallyOf: (node: FlowNode, of: (neighbour: FlowNode) => Tally) => Tally,
): Map<FlowNode, Tally> {
  const tallies = new Map<FlowNode, Tally>();
  const unsettled = new Set(scope.children);
  for (const node of unsettled) {
    unsettled.delete(node);
    const tally = tallyOf(node, (neighbour) => tallies.get(neighbour));
    if (!isFewer(tally, tallies.get(node))) continue;
    tallies.set(node, tally);
    for (const { source } of node.incoming) unsettled.add(source);
    for (const { target } of node.outgoing) unsettled.add(target);
    for (const event of node.boundaryEvents) unsettled.add(event);
    if (node.attachedTo) unsettled.add(node.attachedTo);
  }
  return tallies;
}
