import { readCode } from '../code/read-code.js';
import { nextTurn, readSchedule } from '../events/schedule.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import type { Job } from '../stepper/state.js';

const EVENTS = ['create', 'assignment', 'update', 'complete', 'delete', 'timeout', 'all'];

export interface TaskListeners {
  handlers: string[];
  /** Runs those that listen for `event`. What they change is left on the token's task. */
  tell(execution: Execution, event: string): Steps;
  /** Sets a timer for each that listens for a `timeout`. */
  setTimers(execution: Execution): void;
  timedOut(execution: Execution, job: Job): Steps;
}

export function readTaskListeners(xml: XmlElement, reader: Reader): TaskListeners {
  const listeners = xml.extensions('vendor:taskListener').flatMap((listener) => {
    const [event = 'all', action] = [listener.attribute('event'), readCode(listener, reader)];
    if (!EVENTS.includes(event)) reader.refuse(listener, `A task listener hears ${EVENTS.join(', ')}.`);
    if (!action)
      reader.refuse(listener, 'A listener needs a class, a delegateExpression, an expression or a script.');
    const timer = event === 'timeout' ? listener.child('timerEventDefinition') : undefined;
    if (event === 'timeout' && !timer)
      reader.refuse(listener, 'A timeout listener needs a timerEventDefinition.');
    return action ? { event, action, schedule: timer && readSchedule(timer, reader) } : [];
  });
  return {
    handlers: listeners.flatMap(({ action }) => action.handler ?? []),
    setTimers(execution) {
      for (const [timeout, { schedule }] of listeners.entries()) {
        const turn = schedule?.(execution);
        if (turn) execution.addJob({ kind: 'timer', elementId: execution.node.id, timeout, ...turn });
      }
    },
    *timedOut(execution, job) {
      const { elementId, timeout = 0 } = job;
      const turn = nextTurn(job, execution.now);
      if (turn) execution.addJob({ kind: 'timer', elementId, timeout, ...turn });
      yield* listeners[timeout]?.action.run(execution, 'timeout') ?? [];
    },
    *tell(execution, happened) {
      for (const { event, action } of listeners) {
        if (event === happened || (event === 'all' && happened !== 'update'))
          yield* action.run(execution, happened);
      }
    },
  };
}
