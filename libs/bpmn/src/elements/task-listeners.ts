import { readCode } from '../code/read-code.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';

const EVENTS = ['create', 'assignment', 'update', 'complete', 'delete', 'all'];

export interface TaskListeners {
  handlers: string[];
  /** Runs those that listen for `event`. What they change is left on the token's task. */
  tell(execution: Execution, event: string): Steps;
}

export function readTaskListeners(xml: XmlElement, reader: Reader): TaskListeners {
  const listeners = xml.extensions('vendor:taskListener').flatMap((listener) => {
    const [event = 'all', action] = [listener.attribute('event'), readCode(listener, reader)];
    if (!EVENTS.includes(event)) reader.refuse(listener, `A task listener hears ${EVENTS.join(', ')}.`);
    if (!action)
      reader.refuse(listener, 'A listener needs a class, a delegateExpression, an expression or a script.');
    return action ? { event, action } : [];
  });
  return {
    handlers: listeners.flatMap(({ action }) => action.handler ?? []),
    *tell(execution, happened) {
      for (const { event, action } of listeners) {
        if (event === happened || (event === 'all' && happened !== 'update'))
          yield* action.run(execution, happened);
      }
    },
  };
}
