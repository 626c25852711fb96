import { sourceOf } from '../events/catching.js';
import type { Processor } from '../model.js';
import { readPassing } from '../reading/passing.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { parsePriority } from './user-task.js';

/** Waits until a worker has taken its job and finished it. */
export function readExternalTask(xml: XmlElement, reader: Reader): Processor {
  const topic = reader.attribute(xml, 'vendor:topic');
  const priority = reader.attribute(xml, 'vendor:taskPriority');
  const inward = readPassing(xml, 'externalWorkerInParameter', reader);
  const outward = readPassing(xml, 'externalWorkerOutParameter', reader);
  const withheld = reader.flag(xml, 'vendor:doNotIncludeVariables');
  reader.tryConstant(xml, priority, parsePriority);
  if (!topic) reader.refuse(xml, 'An external task needs a topic.');
  return {
    traits: { topic: topic?.source, idempotencyKey: true },
    worker: {
      given: inward ?? (withheld ? () => [] : undefined),
      targets: xml
        .extensions('vendor:externalWorkerOutParameter')
        .flatMap((out) => out.attribute('target') ?? []),
      taken: outward && ((variables, execution) => outward(sourceOf(variables, execution))),
    },
    enter(execution) {
      const name = topic?.text(execution) ?? '';
      if (!name || name.length > 255) throw new Error('A topic has from 1 to 255 characters.');
      // What cannot be worked out fails here, and not in the hands of each worker that asks for a job.
      inward?.(execution);
      execution.addJob({
        kind: 'external',
        topic: name,
        priority: parsePriority(priority?.text(execution) ?? '0'),
        elementId: execution.node.id,
        dueAt: execution.now,
      });
    },
  };
}
