import { upstreamOf } from '../graph.js';
import type { Json } from '../json.js';
import type { FlowNode, Processor } from '../model.js';
import { splitList } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';
import type { Run } from '../stepper/run.js';

/** Asks for a saga, with the task's input mapping as its input, and goes straight on. */
export function readSendTask(xml: XmlElement): Processor {
  const saga = xml.attribute('countersign:saga') ?? '';
  return {
    traits: { startsSaga: saga },
    enter(execution) {
      const { passKey: key, token } = execution;
      (execution.process.sagas ??= []).push({ key, elementId: token.elementId });
      execution.record({ type: 'saga-requested', saga, key, input: { ...token.variables } });
      execution.complete();
    },
    check: () => (saga ? [] : ['A send task needs countersign:saga.']),
  };
}

export interface SagaReceiver {
  /** Whether the task says that it waits for a saga. */
  named: boolean;
  hasSender(node: FlowNode): boolean;
  await(execution: Execution): void;
}

/**
 * Waits for one particular saga: the newest that its send task started and nobody else waits for. So the result
 * of an earlier pass of a loop can never stand in for this one's.
 */
export function readSagaReceiver(xml: XmlElement): SagaReceiver {
  const saga = xml.attribute('countersign:saga');
  const sentBy = splitList(xml.attribute('countersign:sentBy'), /[\s,]/);
  const resultVariable = xml.attribute('countersign:resultVariable') ?? 'sagaResult';
  const isSender = ({ id, processor: { traits } }: FlowNode) =>
    traits?.startsSaga !== undefined &&
    (!saga || traits.startsSaga === saga) &&
    (sentBy.length === 0 || sentBy.includes(id));
  const sendersOf = (node: FlowNode): FlowNode[] => {
    const nearest = [...upstreamOf([node], isSender)].filter(isSender);
    return nearest.length === 0 && node.scope ? sendersOf(node.scope) : nearest;
  };

  return {
    named:
      xml.attribute('countersign:saga', 'countersign:sentBy', 'countersign:resultVariable') !== undefined,
    hasSender: (node) => sendersOf(node).length > 0,
    await(execution) {
      const senders = sendersOf(execution.node).map(({ id }) => id);
      const request = execution.process.sagas?.findLast(
        ({ key, elementId }) => senders.includes(elementId) && !waitingFor(execution.run, key),
      );
      if (!request) throw new Error('No saga is under way for this task to wait for.');
      execution.token.awaits = { key: request.key, resultVariable };
      execution.reindex();
      consume(execution);
    },
  };
}

/** Keeps a saga's result until a receive task consumes it. Returns false for one that is not wanted, or not new. */
export function deliverSagaResult(run: Run, key: string, result: Json): boolean {
  const isAwaited = (request: { key: string; result?: Json }) =>
    request.key === key && request.result === undefined;
  const [asker] = run.find(({ process }) => process?.sagas?.some(isAwaited));
  if (!asker) return false;
  asker.process.sagas = asker.process.sagas?.map((request) =>
    isAwaited(request) ? { ...request, result } : request,
  );
  const receiver = waitingFor(run, key);
  if (receiver) consume(receiver);
  return true;
}

function waitingFor(run: Run, key: string): Execution | undefined {
  return run.with(`saga ${key}`)[0];
}

function consume(receiver: Execution): void {
  const { process, token } = receiver;
  const request = process.sagas?.find(({ key }) => key === token.awaits?.key);
  if (!token.awaits || request?.result === undefined) return;
  process.sagas = process.sagas?.filter((other) => other !== request);
  receiver.setVariable(token.awaits.resultVariable, request.result);
  receiver.complete();
}
