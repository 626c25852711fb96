import { startEvents, type FlowNode, type ProcessModel } from '@countersign/bpmn';
import { canFail, forks, isExternalEffect, joins } from '../kinds.js';
import { reversed, spread } from '../spread.js';
import type { Rule, Subject } from '../subject.js';
import { Transactions, type Point } from '../transactions.js';

export const effectWithoutKey: Rule = {
  severity: 'error',
  *check({ nodes }) {
    for (const effect of nodes.filter(isExternalEffect)) {
      if (effect.processor.traits?.idempotencyKey) continue;
      yield [effect, 'This external effect sends no idempotency key, so a retry would do it twice.'];
    }
  },
};

export const effectBeforeFirstCommit: Rule = {
  severity: 'warning',
  *check({ model, nodes }) {
    const steps = new Transactions(model);
    const first = spread(
      startEvents(model.root).map((start) => [steps.at(start, 'arrive'), start]),
      steps.next,
    );
    for (const effect of nodes.filter(isExternalEffect)) {
      if (!first.has(steps.at(effect, 'work'))) continue;
      yield [
        effect,
        'This external effect runs before the instance is first committed. A failed start that is tried again ' +
          'gets a new idempotency key, and does it twice. Make it async.',
      ];
    }
  },
};

export const effectRolledBack: Rule = {
  severity: 'warning',
  *check(subject) {
    const { model, nodes } = subject;
    if (model.transaction === 'activity') return;
    const steps = new Transactions(model);
    const failures = nodes.filter(canFail).map((node) => [steps.at(node, 'work'), node] as const);
    const ahead = spread(failures, reversed(steps.points, steps.next));
    const beside = failuresBeside(steps, nodes.filter(forks), ahead);
    for (const effect of nodes.filter(leavesEffectOpen(subject))) {
      const risk = ahead.get(steps.at(effect, 'leave')) ?? beside.get(steps.at(effect, 'work'));
      if (!risk) continue;
      yield [
        effect,
        `If "${risk.id}" fails, the engine rolls back around this external effect, which stands. ` +
          'Give it a transaction of its own, with async before and after it.',
      ];
    }
  },
};

/** An external effect, or a call that can return in the transaction of one. */
function leavesEffectOpen({ calledBy }: Subject): (node: FlowNode) => boolean {
  const known = new Map<ProcessModel, boolean>();
  function test(node: FlowNode): boolean {
    const called = calledBy(node);
    if (!called) return isExternalEffect(node);
    if (!known.has(called)) known.set(called, false).set(called, endsAfterEffect(called));
    return known.get(called) === true;
  }
  function endsAfterEffect(model: ProcessModel): boolean {
    const steps = new Transactions(model);
    const effects = [...model.nodes.values()]
      .filter(test)
      .map((node) => [steps.at(node, 'leave'), node] as const);
    return [...spread(effects, steps.next).keys()].some(
      ({ node, phase }) => phase === 'depart' && node.scope === model.root && node.outgoing.length === 0,
    );
  }
  return test;
}

/** Parallel branches share the transaction of their fork, so until they join, each can be undone by another. */
function failuresBeside(
  steps: Transactions,
  forking: FlowNode[],
  ahead: Map<Point, FlowNode>,
): Map<Point, FlowNode> {
  const branchesAtRisk = forking.flatMap((fork) => {
    const branches = steps.next(steps.at(fork, 'depart'));
    const failing = branches.filter((branch) => ahead.has(branch));
    return branches.flatMap((branch) => {
      const risk = failing.slice(0, 2).find((other) => other !== branch);
      const failure = risk && ahead.get(risk);
      return failure ? [[branch, failure] as const] : [];
    });
  });
  return spread(branchesAtRisk, (point) => (joins(point.node) ? [] : steps.next(point)));
}
