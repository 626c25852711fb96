import { readCode, type Action } from '../code/read-code.js';
import { readLoop } from '../elements/multi-instance.js';
import { readStandardLoop } from '../elements/standard-loop.js';
import type { FlowNode, Processor } from '../model.js';
import { readDataObjects, readMapping } from './mapping.js';
import type { Reader } from './reader.js';
import { readRetry } from './retry.js';
import type { XmlElement } from './xml.js';

export function isActivity(type: string): boolean {
  return /^(task|\w+Task|subProcess|transaction|callActivity)$/.test(type);
}

export function isSubProcess(type: string): boolean {
  return type === 'subProcess' || type === 'transaction';
}

/** What every flow node has, whatever its kind. Its flows are joined up later. */
export function readNode(
  xml: XmlElement,
  scope: FlowNode | undefined,
  processor: Processor,
  reader: Reader,
): FlowNode {
  const listeners = { start: readListeners(xml, 'start', reader), end: readListeners(xml, 'end', reader) };
  const node: FlowNode = {
    id: xml.attribute('id') ?? '',
    type: xml.name,
    name: xml.attribute('name') ?? null,
    line: xml.line,
    scope,
    children: [],
    incoming: [],
    outgoing: [],
    boundaryEvents: [],
    eventStarts: [],
    event: processor.event,
    interrupts: processor.interrupts ?? true,
    triggeredByEvent: xml.name === 'subProcess' && reader.flag(xml, 'triggeredByEvent') === true,
    asyncBefore: false,
    asyncAfter: false,
    exclusive: true,
    optional: false,
    inputs: !scope || isSubProcess(xml.name) ? readDataObjects(xml, reader) : [],
    outputs: [],
    listeners,
    handlers: [...listeners.start, ...listeners.end].flatMap(({ handler }) => handler ?? []),
    processor,
  };
  if (!scope) return node;

  if (isActivity(node.type)) {
    node.loop = readLoop(xml, reader) ?? readStandardLoop(xml, reader);
    node.optional = reader.flag(xml, 'countersign:optional') ?? false;
    node.skip = reader.attribute(xml, 'vendor:skipExpression');
    reader.flag(xml, 'isForCompensation');
  }
  const { loop } = node;
  node.asyncBefore =
    reader.flag(xml, 'vendor:async', 'vendor:asyncBefore') === true || loop?.asyncBefore.each === true;
  node.asyncAfter =
    reader.flag(xml, 'vendor:asyncLeave', 'vendor:asyncAfter', 'vendor:completeAsync') === true ||
    loop?.asyncAfter.each === true;
  const exclusive = [
    reader.flag(xml, 'vendor:exclusive'),
    reader.flag(xml, 'vendor:asyncLeaveExclusive'),
    loop?.exclusive,
  ];
  node.exclusive = !exclusive.includes(false);
  node.retry = readRetry(xml, reader);
  node.inputs = [...readMapping(xml, 'input', reader), ...node.inputs];
  node.outputs = readMapping(xml, 'output', reader);
  skipDrawnData(xml);
  return node;
}

/** On a flow, a listener that names no event is for its taking. */
export function readListeners(owner: XmlElement, when: 'start' | 'end' | 'take', reader: Reader): Action[] {
  return owner.extensions('vendor:executionListener').flatMap((xml) => {
    const event = xml.attribute('event') ?? '';
    if (when === 'start' && event !== 'start' && event !== 'end') {
      reader.refuse(xml, 'The event of an executionListener is start or end.');
    }
    if (when !== 'take' && event !== when) return [];
    const action = readCode(xml, reader);
    if (!action) reader.refuse(xml, 'An executionListener needs a class, an expression or a script.');
    return action ?? [];
  });
}

/** An arrow to a data object only illustrates. An assignment or a transformation in it stays unread, and is refused. */
function skipDrawnData(xml: XmlElement): void {
  for (const association of xml.children((name) => /^data(In|Out)putAssociation$/.test(name))) {
    association.children((name) => name === 'sourceRef' || name === 'targetRef');
  }
}
