import type { FlowNode } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';
import type { Job } from '../stepper/state.js';
import { parseCycle, timeAfter, timeAt } from '../time.js';

type Schedule = (text: string, now: number) => Pick<Job, 'dueAt' | 'cycle'>;

const SCHEDULES: Record<string, Schedule> = {
  timeDate: (text) => ({ dueAt: timeAt(text) }),
  timeDuration: (text, now) => ({ dueAt: timeAfter(text, now) }),
  timeCycle(text, now) {
    const { times, every } = parseCycle(text);
    return { dueAt: timeAfter(every, now), cycle: { every, remaining: times === null ? null : times - 1 } };
  },
};

/** Returns what sets the event's timer, if it is a timer event. */
export function readTimer(
  event: XmlElement,
  reader: Reader,
): ((holder: Execution, event: FlowNode) => void) | undefined {
  const definition = event.child('timerEventDefinition');
  if (!definition) return undefined;
  for (const [name, schedule] of Object.entries(SCHEDULES)) {
    const xml = definition.child(name);
    if (!xml) continue;
    const expression = reader.expression(xml, xml.text);
    reader.tryConstant(xml, expression, (text) => schedule(text, 0));
    return (holder, { id }) =>
      holder.addJob({
        kind: 'timer',
        elementId: id,
        ...schedule(expression?.text(holder) ?? '', holder.now),
      });
  }
  reader.refuse(definition, 'A timer needs a timeDate, a timeDuration or a timeCycle.');
  return undefined;
}

/** Sets a cycle's next turn. Turns that were missed while the service was down are not made up for. */
export function repeatTimer(holder: Execution, { elementId, dueAt, cycle }: Job): void {
  if (!cycle || cycle.remaining === 0) return;
  const { every, remaining } = cycle;
  const onSchedule = timeAfter(every, Math.min(dueAt, holder.now));
  holder.addJob({
    kind: 'timer',
    elementId,
    dueAt: onSchedule > holder.now ? onSchedule : timeAfter(every, holder.now),
    cycle: { every, remaining: remaining === null ? null : remaining - 1 },
  });
}
