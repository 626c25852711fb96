import type { FlowNode } from '@countersign/bpmn';

const WAITING = ['userTask', 'receiveTask', 'eventBasedGateway', 'intermediateCatchEvent'];
const AUTOMATIC = ['serviceTask', 'scriptTask', 'businessRuleTask', 'sendTask'];

/** Whether a token that enters it ends the transaction. */
export function waits(node: FlowNode): boolean {
  if (isForWorker(node) || node.processor.traits?.triggerable) return true;
  return WAITING.includes(node.type) && node.event?.kind !== 'link';
}

export function isForWorker({ processor }: FlowNode): boolean {
  return processor.traits?.topic !== undefined;
}

/** Whether the engine does its work, inside a transaction. */
export function isAutomatic(node: FlowNode): boolean {
  return AUTOMATIC.includes(node.type) && !isForWorker(node);
}

/** Whether it does something, inside a transaction, that a rollback cannot undo. */
export function isExternalEffect(node: FlowNode): boolean {
  return node.processor.traits?.external === true && !isForWorker(node);
}

/** Whether it runs code or a condition, whose failure would take its transaction along. */
export function canFail(node: FlowNode): boolean {
  if (node.optional) return false;
  return (
    isAutomatic(node) ||
    node.type === 'callActivity' ||
    node.listeners.start.length + node.listeners.end.length > 0 ||
    (!waits(node) && node.outgoing.some(({ condition }) => condition))
  );
}

/** Whether it can send tokens down several flows at once. */
export function forks(node: FlowNode): boolean {
  return node.outgoing.length > 1 && !['exclusiveGateway', 'eventBasedGateway'].includes(node.type);
}

export function joins(node: FlowNode): boolean {
  return node.incoming.length > 1 && ['parallelGateway', 'inclusiveGateway'].includes(node.type);
}
