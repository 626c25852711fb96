import { timeAfter, type FlowNode } from '@countersign/bpmn';
import { isAutomatic, isForWorker, waits } from '../kinds.js';
import { withDescendants, type Rule, type Subject } from '../subject.js';

const LONG_WAIT_MS = 60 * 60 * 1000;

export const belongsInSaga: Rule = {
  severity: 'warning',
  *check(subject) {
    const { model, nodes, siblings } = subject;
    if (!nodes.some((node) => isAutomatic(node) || isForWorker(node))) return;
    if (nodes.some((node) => mayTakeLong(subject, node))) return;
    const isCalled = siblings.some((sibling) =>
      [...sibling.nodes.values()].some(({ processor }) => processor.traits?.calls === model.key),
    );
    if (isCalled) return;
    yield [
      model.root,
      'No person takes part in this process, and it never waits for long. It belongs in a saga, ' +
        'which retries and compensates each step.',
    ];
  },
};

/** A wait whose length cannot be read off the model counts as long. */
function mayTakeLong(subject: Subject, node: FlowNode): boolean {
  if (['manualTask', 'callActivity'].includes(node.type)) return true;
  if (!waits(node) || isForWorker(node) || node.type === 'eventBasedGateway') return false;
  const xml = subject.xmlOf(node);
  const duration = xml && withDescendants(xml).find(({ name }) => name === 'timeDuration')?.text;
  return !duration || !/^PT[\d.HMS]+$/.test(duration) || timeAfter(duration, 0) >= LONG_WAIT_MS;
}
