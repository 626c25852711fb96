import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { readBoundaryEvent, readCatchEvent, readEndEvent, readStartEvent } from './events.js';
import { readExclusiveGateway, readInclusiveGateway, readParallelGateway } from './gateways.js';
import { readReceiveTask, readSendTask } from './saga-tasks.js';
import { readScope } from './scope.js';
import { readServiceTask } from './service-task.js';
import { readUserTask } from './user-task.js';

const passThrough = (): Processor => ({});

/** The elements that the engine runs. Whatever of an element its reader leaves unread is refused. */
export const ELEMENTS = new Map<string, (xml: XmlElement, reader: Reader) => Processor>([
  ['startEvent', readStartEvent],
  ['endEvent', readEndEvent],
  ['intermediateCatchEvent', readCatchEvent],
  ['intermediateThrowEvent', passThrough],
  ['boundaryEvent', readBoundaryEvent],
  ['exclusiveGateway', readExclusiveGateway],
  ['parallelGateway', readParallelGateway],
  ['inclusiveGateway', readInclusiveGateway],
  ['task', passThrough],
  ['manualTask', passThrough],
  ['userTask', readUserTask],
  ['serviceTask', readServiceTask],
  ['sendTask', readSendTask],
  ['receiveTask', readReceiveTask],
  ['subProcess', readScope],
]);
