import type { FlowNode } from '@countersign/bpmn';
import { canFail, forks, isExternalEffect, startsOf, waits } from '../kinds.js';
import { walk } from '../segments.js';
import type { Rule, Subject } from '../subject.js';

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
  *check({ model }) {
    const first = new Set(startsOf(model.root).flatMap((start) => [...walk(model, start, 'arrive').runs]));
    for (const effect of [...first].filter(isExternalEffect)) {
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
    for (const effect of subject.nodes.filter(isExternalEffect)) {
      const risk = failureAfter(subject, effect) ?? failureBeside(subject, effect);
      if (!risk) continue;
      yield [
        effect,
        `If "${risk.id}" fails, the engine rolls back around this external effect, which stands. ` +
          'Give it a transaction of its own, with async before and after it.',
      ];
    }
  },
};

function failureAfter({ model }: Subject, effect: FlowNode): FlowNode | undefined {
  return [...walk(model, effect, 'leave', canFail).runs].find(canFail);
}

/** Parallel branches share the transaction of their fork. */
function failureBeside({ model }: Subject, effect: FlowNode): FlowNode | undefined {
  if (effect.asyncAfter || model.transaction === 'activity') return undefined;
  const before = new Set([effect]);
  for (const node of before) {
    if (node.asyncBefore || waits(node) || (node !== effect && node.asyncAfter)) continue;
    for (const { source } of node.incoming) before.add(source);
    if (node.type === 'startEvent' && node.scope) before.add(node.scope);
  }
  const isRisk = (node: FlowNode) => !before.has(node) && canFail(node);
  for (const fork of [...before].filter(forks)) {
    const risk = [...walk(model, fork, 'depart', isRisk).runs].find(isRisk);
    if (risk) return risk;
  }
  return undefined;
}
