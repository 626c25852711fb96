import type { Loop } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';

/** An activity that is repeated while a condition holds. As with a multi-instance, each pass is a child of one token. */
export function readStandardLoop(activity: XmlElement, reader: Reader): Loop | undefined {
  const xml = activity.child('standardLoopCharacteristics');
  if (!xml) return undefined;
  const condition = reader.expression(xml, xml.child('loopCondition')?.text || undefined);
  const testsFirst = reader.flag(xml, 'testBefore') ?? false;
  const maximum = xml.attribute('loopMaximum');
  if (condition ? condition.constant !== undefined : !maximum)
    reader.refuse(xml, 'A loop needs a loopCondition, such as ${!approved}, or a loopMaximum.');
  if (maximum && !/^\d{1,9}$/.test(maximum)) reader.refuse(xml, 'A loopMaximum is a whole number.');

  function repeat(body: Execution, tested: boolean): void {
    const loop = (body.token.loop ??= { total: 0, started: 0, completed: 0 });
    body.setLocal('loopCounter', loop.started);
    if (loop.started >= Number(maximum ?? Infinity) || (tested && condition?.holds(body) === false)) return;
    const loopIndex = loop.started++;
    body.spawn(body.node, { loopIndex, pass: `${body.token.pass ?? ''}.${loopIndex + 1}` });
  }

  const flag = (...names: string[]) => reader.flag(activity, ...names) ?? false;
  return {
    sequential: true,
    fewest: testsFirst && condition ? 0 : Math.min(Number(maximum ?? 1), condition ? 1 : Infinity),
    asyncBefore: { whole: false, each: flag('vendor:async', 'vendor:asyncBefore') },
    asyncAfter: { whole: flag('vendor:asyncLeave', 'vendor:asyncAfter'), each: false },
    exclusive: true,
    body: {
      enter(body) {
        repeat(body, testsFirst);
        if (body.isEmpty) body.complete();
      },
      childEnded: (body): undefined => {
        repeat(body, true);
      },
    },
  };
}
