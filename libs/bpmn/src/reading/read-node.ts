import type { FlowNode, Processor } from '../model.js';
import { parseCycle, timeAfter } from '../time.js';
import { readMapping } from './mapping.js';
import type { Reader } from './reader.js';
import type { XmlElement } from './xml.js';

const DEFAULT_RETRY = { attempts: 3, pauseMs: 10_000 };

export function isActivity(type: string): boolean {
  return /^(task|\w+Task|subProcess)$/.test(type);
}

/** What every flow node has, whatever its kind. Its flows are joined up later. */
export function readNode(
  xml: XmlElement,
  scope: FlowNode | undefined,
  processor: Processor,
  reader: Reader,
): FlowNode {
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
    asyncBefore: false,
    asyncAfter: false,
    exclusive: true,
    retry: DEFAULT_RETRY,
    optional: false,
    inputs: [],
    outputs: [],
    processor,
  };
  if (!scope) return node;

  node.asyncBefore = reader.flag(xml, 'vendor:async', 'vendor:asyncBefore') ?? false;
  node.asyncAfter = reader.flag(xml, 'vendor:asyncLeave', 'vendor:asyncAfter') ?? false;
  node.exclusive = reader.flag(xml, 'vendor:exclusive') ?? true;
  node.retry = readRetry(xml, reader);
  if (isActivity(node.type)) {
    node.inputs = readMapping(xml, 'input', reader);
    node.outputs = readMapping(xml, 'output', reader);
  }
  if (node.type === 'serviceTask') node.optional = reader.flag(xml, 'countersign:optional') ?? false;
  return node;
}

function readRetry(xml: XmlElement, reader: Reader): FlowNode['retry'] {
  const cycle = xml.extension('vendor:failedJobRetryTimeCycle');
  if (!cycle) return DEFAULT_RETRY;
  try {
    const { times, every } = parseCycle(cycle.text);
    if (times === null) throw new Error('Retries need a count, as in R5/PT1M.');
    return { attempts: times, pauseMs: timeAfter(every, 0) };
  } catch (error) {
    reader.refuse(cycle, (error as Error).message);
    return DEFAULT_RETRY;
  }
}
