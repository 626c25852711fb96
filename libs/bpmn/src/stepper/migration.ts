import { arm, disarm, eventsAwaitedBy } from '../events/waiting.js';
import type { FlowNode, ProcessModel } from '../model.js';
import { isSubProcess } from '../reading/read-node.js';
import { refreshExclusions } from './different-people.js';
import { cancel } from './ending.js';
import { Execution } from './execution.js';
import { enterScope, scopesOf } from './move-tokens.js';
import type { Compensable } from './state.js';

/** How one process instance would move to another definition. With any problem, it must not be applied. */
export class Migration {
  readonly problems: string[] = [];
  /** Tokens that stay as they are, with their tasks, jobs and variables, under their new element. */
  readonly kept = new Map<number, FlowNode>();
  /** Tokens whose new element is of another kind, or in another scope. They are cancelled and begin again there. */
  private readonly moved = new Map<number, FlowNode>();
  private readonly dropped: Execution[] = [];
  private readonly mapping: Map<string, string>;

  /** An element that `mapping` does not name goes to the one with its own id. */
  constructor(
    private readonly process: Execution,
    private readonly target: { id: string; model: ProcessModel },
    mapping: ReadonlyMap<string, string>,
  ) {
    for (const [from, to] of mapping) {
      if (!process.model.nodes.has(from))
        this.problems.push(`The mapping is from "${from}", which the instance's model lacks.`);
      if (!target.model.nodes.has(to))
        this.problems.push(`The mapping is to "${to}", which the new model lacks.`);
    }
    this.mapping = new Map(mapping);
    // Whoever started it still did, whatever the start event is called now.
    const { startAt } = process.token;
    if (startAt && !this.nodeFor(startAt)) this.mapping.set(startAt, target.model.start.id);
    this.keep(process, target.model.root);
  }

  /** Plans it; `step` does the rest. */
  apply(): void {
    const { run } = this.process;
    for (const execution of this.dropped) cancel(execution, `It was migrated to ${this.target.id}.`);
    const kept = [...this.kept].map(([id, node]) => ({ execution: new Execution(run, id), node }));
    const armed = kept.map(({ execution, node }) => this.keepEvents(execution, node));
    const identity = this.process.process;
    identity.definitionId = this.target.id;
    identity.doneBy = identity.doneBy.map((done) => ({ ...done, elementId: this.idOf(done.elementId) }));
    identity.sagas &&= identity.sagas.map((saga) => ({ ...saga, elementId: this.idOf(saga.elementId) }));
    this.process.reindex();
    for (const { execution, node } of kept) this.rename(execution, node);
    for (const { execution } of kept) refreshExclusions(execution);
    for (const [index, { execution }] of kept.entries()) {
      for (const event of armed[index] ?? []) arm(execution, event);
    }
    run.resume([]);
    const scopes = new Map(kept.map(({ execution, node }) => [node, execution]));
    for (const node of this.moved.values()) enterScope(this.process, node.scope, scopes).spawn(node);
    for (const { execution, node } of kept) {
      if (isSubProcess(node.type) && execution.token.phase === 'active' && execution.children.length === 0)
        execution.complete();
    }
  }

  private keep(execution: Execution, to: FlowNode): void {
    this.kept.set(execution.id, to);
    const { compensable = [], jobs = [] } = execution.token;
    this.checkCompensable(compensable);
    if (jobs.some(({ kind }) => kind === 'resume')) {
      this.problems.push(`"${execution.node.id}" stopped after a commit, and must be retried first.`);
    }
    for (const child of execution.children) {
      if (child.token.process) continue;
      const next = child.token.loopIndex === undefined ? this.nodeFor(child.node.id) : to;
      const inPlace =
        child.token.loopIndex !== undefined || next?.scope === to || child.node.scope !== execution.node;
      if (next && inPlace && isAlike(child.node, next)) {
        this.keep(child, next);
      } else {
        this.dropped.push(child);
        this.move(child);
      }
    }
  }

  private move(execution: Execution): void {
    const { node, token, children, scopes } = execution;
    const to = this.nodeFor(node.id);
    const cannot = (why: string) => void this.problems.push(`"${node.id}" ${why}`);
    if (isSubProcess(node.type) && !node.loop && children.length > 0 && !this.mapping.has(node.id)) {
      if (token.variables ?? token.compensable)
        cannot('holds variables or compensations, and must keep its place.');
      for (const child of children) this.move(child);
    } else if (!to) {
      if (!this.mapping.has(node.id)) cannot('is active, but is not in the new model and has no mapping.');
    } else if (!this.mapping.has(node.id) && !isAlike(node, to)) {
      cannot('is another kind of element in the new model. Map it to say that this is meant.');
    } else if (token.phase === 'leaving' || token.awaits) {
      cannot('has done its work or waits for a saga, so it cannot begin again elsewhere.');
    } else if (
      scopes.slice(1).some(({ isLoopBody }) => isLoopBody) ||
      scopesOf(to).some(({ loop }) => loop)
    ) {
      cannot('cannot move within, into or out of a multi-instance.');
    } else {
      this.moved.set(execution.id, to);
    }
  }

  private checkCompensable(done: Compensable[]): void {
    for (const { elementId, inside = [] } of done) {
      if (!this.nodeFor(elementId))
        this.problems.push(`"${elementId}" may yet be compensated, but is not in the new model.`);
      this.checkCompensable(inside);
    }
  }

  /** A timer that both models have keeps its due date. Returns the events that are to be waited for afresh. */
  private keepEvents(execution: Execution, to: FlowNode): FlowNode[] {
    const { node, token, isLoopBody } = execution;
    if (token.phase !== 'active') return [];
    const awaited = (at: FlowNode) => [
      ...eventsAwaitedBy({ node: at, token, isLoopBody }),
      ...(at.type === 'eventBasedGateway' ? at.outgoing.map(({ target }) => target) : []),
      ...(/^(intermediateCatchEvent|receiveTask)$/.test(at.type) && !isLoopBody ? [at] : []),
    ];
    const interrupted = execution.children.some(
      (child) =>
        child.node.triggeredByEvent && child.nodeById(child.token.startAt ?? child.node.id).interrupts,
    );
    const [before, after] = [
      awaited(node),
      awaited(to).filter(({ type }) => !interrupted || type !== 'startEvent'),
    ];
    const timers = before.filter(({ event }) => event?.kind === 'timer').map(({ id }) => id);
    const stays = (id: string) =>
      timers.includes(id) &&
      after.some((other) => other.id === this.idOf(id) && other.event?.kind === 'timer');
    disarm(execution, (id) => before.some((event) => event.id === id && event.event) && !stays(id));
    return after.filter(({ id }) => !timers.some((old) => stays(old) && this.idOf(old) === id));
  }

  private rename({ token }: Execution, to: FlowNode): void {
    const renamed = <Item extends { elementId: string }>(item: Item) => ({
      ...item,
      elementId: this.idOf(item.elementId),
    });
    const renameAll = (done: Compensable[]): Compensable[] =>
      done.map((entry) => ({ ...renamed(entry), inside: entry.inside && renameAll(entry.inside) }));
    token.elementId = to.id;
    token.startAt &&= this.nodeFor(token.startAt)?.id;
    token.jobs &&= token.jobs.map((job) => ({
      ...renamed(job),
      ...(!this.nodeFor(job.elementId) && { elementId: to.id }),
    }));
    token.passes &&= mergedPasses(token.passes, token.passes.map(renamed));
    token.compensable &&= renameAll(token.compensable);
  }

  private idOf(elementId: string): string {
    return this.mapping.get(elementId) ?? elementId;
  }

  private nodeFor(elementId: string): FlowNode | undefined {
    return this.target.model.nodes.get(this.idOf(elementId));
  }
}

function isAlike(old: FlowNode, next: FlowNode): boolean {
  return (
    old.type === next.type &&
    old.loop?.sequential === next.loop?.sequential &&
    old.event?.kind === next.event?.kind
  );
}

/** A count never goes down under either name, so that no idempotency key is used twice. */
function mergedPasses(
  ...lists: { elementId: string; count: number }[][]
): { elementId: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { elementId, count } of lists.flat())
    counts.set(elementId, Math.max(count, counts.get(elementId) ?? 0));
  return [...counts].map(([elementId, count]) => ({ elementId, count }));
}
