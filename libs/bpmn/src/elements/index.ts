import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { readCallActivity } from './call-activity.js';
import { readBoundaryEvent, readCatchEvent, readStartEvent } from './events.js';
import {
  readEventBasedGateway,
  readExclusiveGateway,
  readInclusiveGateway,
  readParallelGateway,
} from './gateways.js';
import { readReceiveTask } from './receive-task.js';
import { readSendTask } from './saga-tasks.js';
import { readScope } from './scope.js';
import { readScriptTask, readServiceTask } from './service-task.js';
import { readThrowEvent } from './throw-events.js';
import { readUserTask } from './user-task.js';

const passThrough = (): Processor => ({});

/** The elements that the engine runs. Whatever of an element its reader leaves unread is refused. */
export const ELEMENTS = new Map<string, (xml: XmlElement, reader: Reader) => Processor>([
  ['startEvent', readStartEvent],
  ['endEvent', readThrowEvent],
  ['intermediateCatchEvent', readCatchEvent],
  ['intermediateThrowEvent', readThrowEvent],
  ['boundaryEvent', readBoundaryEvent],
  ['exclusiveGateway', readExclusiveGateway],
  ['parallelGateway', readParallelGateway],
  ['inclusiveGateway', readInclusiveGateway],
  ['eventBasedGateway', readEventBasedGateway],
  ['task', passThrough],
  ['manualTask', passThrough],
  ['userTask', readUserTask],
  ['serviceTask', readServiceTask],
  ['scriptTask', readScriptTask],
  ['businessRuleTask', readServiceTask],
  [
    'sendTask',
    (xml, reader) => (xml.attribute('countersign:saga') ? readSendTask(xml) : readServiceTask(xml, reader)),
  ],
  ['receiveTask', readReceiveTask],
  ['subProcess', readScope],
  ['transaction', readScope],
  ['callActivity', readCallActivity],
]);
