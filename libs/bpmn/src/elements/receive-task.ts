import { readNamed } from '../events/definition.js';
import { arm } from '../events/waiting.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { readSagaReceiver } from './saga-tasks.js';

/** Waits for its message if it names one, or for a saga that was started before it, or else to be triggered. */
export function readReceiveTask(xml: XmlElement, reader: Reader): Processor {
  const saga = readSagaReceiver(xml);
  const message = saga.named ? {} : readNamed(xml, 'message', reader);
  return {
    event: message.name ? { kind: 'message', ...message } : undefined,
    traits: { triggerable: true },
    enter(execution) {
      if (execution.token.caught) execution.complete();
      else if (message.name) arm(execution, execution.node);
      else if (saga.hasSender(execution.node)) saga.await(execution);
    },
    check: (node) =>
      !saga.named || saga.hasSender(node) ? [] : ['No send task that starts its saga comes before it.'],
  };
}
