import { arm, eventsAwaitedBy } from '../events/waiting.js';
import type { FlowNode } from '../model.js';
import { cancel } from './ending.js';
import type { Execution } from './execution.js';

/**
 * Flowable's change of state: cancels every token of a process at the elements `from`, and begins the elements `to`.
 * Returns what stands in the way, and then has changed nothing.
 */
export function moveTokens(process: Execution, from: string[], to: string[], reason: string): string[] {
  const { run, model } = process;
  const inProcess = within(process);
  const leaving = inProcess.filter(
    ({ node, token }) => from.includes(node.id) && token.loopIndex === undefined,
  );
  const targets = to.flatMap((id) => model.nodes.get(id) ?? []);
  const problems = [
    ...from
      .filter((id) => !leaving.some(({ node }) => node.id === id))
      .map((id) => `No token is at "${id}".`),
    ...to.filter((id) => !model.nodes.get(id)?.scope).map((id) => `The model has no element "${id}".`),
    ...targets
      .filter((node) => node.attachedTo ?? [node, ...scopesOf(node)].some((at) => at.triggeredByEvent))
      .map(({ id }) => `Only its event begins "${id}".`),
    ...[...leaving.map(({ node }) => node), ...targets]
      .filter((node) => scopesOf(node).some(({ loop }) => loop))
      .map(({ id }) => `"${id}" is inside a multi-instance, and no token moves into or out of one.`),
  ];
  if (problems.length > 0) return [...new Set(problems)];

  const around = leaving.flatMap(({ scopes }) => scopes.slice(1, -1));
  for (const execution of leaving) if (execution.alive) cancel(execution, reason);
  const open = inProcess.filter((execution) => execution.alive && execution.token.phase === 'active');
  const scopes = new Map(open.map((execution) => [execution.node, execution]));
  for (const node of targets) enterScope(process, node.scope, scopes).spawn(node);
  for (const scope of around) if (scope.alive && scope.isEmpty) cancel(scope, reason);
  run.resume([]);
  return [];
}

/** The token of a scope of `process`. If `scopes` has none it is made, with its events but without its start. */
export function enterScope(
  process: Execution,
  node: FlowNode | undefined,
  scopes: Map<FlowNode, Execution>,
): Execution {
  if (!node?.scope) return process;
  const known = scopes.get(node);
  if (known) return known;
  const scope = process.run.addToken({
    parentId: enterScope(process, node.scope, scopes).id,
    elementId: node.id,
  });
  Object.assign(scope.token, { phase: 'active', startedAt: scope.now });
  scope.record({ type: 'activity-started' });
  for (const event of eventsAwaitedBy(scope)) arm(scope, event);
  scopes.set(node, scope);
  return scope;
}

export function scopesOf({ scope }: FlowNode): FlowNode[] {
  return scope ? [scope, ...scopesOf(scope)] : [];
}

/** Its tokens at any depth, but not those of a process that it has called. */
export function within({ children }: Execution): Execution[] {
  return children.flatMap((child) => (child.token.process ? [] : [child, ...within(child)]));
}
