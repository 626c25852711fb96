import type { Expression } from '../expressions/expression.js';
import type { Scope } from '../expressions/library.js';
import { mismatch } from '../expressions/values.js';
import type { Json } from '../json.js';
import { LIMITS } from '../limits.js';
import type { Loop } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { interruptInside } from '../stepper/ending.js';
import type { Execution } from '../stepper/execution.js';
import { readAggregation } from './aggregation.js';

/** One token, the body, holds the boundary events and the counters. Each instance is a child of it on the same element. */
export function readLoop(activity: XmlElement, reader: Reader): Loop | undefined {
  const xml = activity.child('multiInstanceLoopCharacteristics');
  if (!xml) return undefined;
  const sequential = reader.flag(xml, 'isSequential') ?? false;
  const textOf = (name: string) => xml.child(name)?.text || undefined;
  const cardinality = reader.expression(xml, textOf('loopCardinality'));
  const [reference, itemName] = [textOf('loopDataInputRef'), xml.child('inputDataItem')?.attribute('name')];
  const inside = xml.extension('vendor:collection')?.child('vendor:expression')?.text;
  const collection = reader.expression(xml, xml.attribute('vendor:collection') ?? inside ?? reference);
  const itemVariable = xml.attribute('vendor:elementVariable') ?? itemName;
  const indexVariable = xml.attribute('vendor:elementIndexVariable') ?? 'loopCounter';
  const enough = reader.expression(xml, textOf('completionCondition'));
  const aggregation = readAggregation(xml, reader);
  if (!cardinality && !collection) reader.refuse(xml, 'It needs a loopCardinality or a collection.');
  if (enough?.constant !== undefined)
    reader.refuse(xml, 'A condition is an expression, such as ${approved}.');
  reader.tryConstant(xml, cardinality, parseCount);

  function startNext(body: Execution, items: Json[] | undefined): void {
    const { loop, pass = '' } = body.token;
    if (!loop) return;
    const loopIndex = loop.started++;
    const instance = body.spawn(body.node, { loopIndex, pass: `${pass}.${loopIndex + 1}` });
    instance.setLocal(indexVariable, loopIndex);
    if (itemVariable && items) instance.setLocal(itemVariable, items[loopIndex] ?? null);
    aggregation?.begin(instance);
  }

  function emptied(body: Execution): undefined {
    aggregation?.publish(body);
    body.complete();
  }

  const flag = (at: XmlElement, name: string) => reader.flag(at, `vendor:${name}`) ?? false;
  return {
    sequential,
    fewest: fewestInstances(cardinality, enough),
    // Flowable's `async` is about each instance. Camunda says that on the loop, and the whole on the activity.
    asyncBefore: {
      whole: flag(activity, 'asyncBefore'),
      each: flag(xml, 'asyncBefore') || flag(activity, 'async'),
    },
    asyncAfter: {
      whole: flag(activity, 'asyncAfter') || flag(activity, 'asyncLeave'),
      each: flag(xml, 'asyncAfter') || flag(activity, 'completeAsync'),
    },
    exclusive: reader.flag(xml, 'vendor:exclusive') ?? true,
    body: {
      enter(body) {
        const items = collection && itemsOf(collection, body);
        const total = parseCount(cardinality?.text(body) ?? String(items?.length));
        body.token.loop = { total, started: 0, completed: 0, items: sequential ? items : undefined };
        for (let count = sequential ? Math.min(total, 1) : total; count > 0; count--) startNext(body, items);
        showCounts(body);
        if (total === 0) emptied(body);
      },
      emptied,
      *childEnded(body, instance) {
        const { loop } = body.token;
        if (!loop) return;
        loop.completed++;
        aggregation?.gather(body, instance);
        showCounts(body);
        if (enough?.holds(instance)) {
          yield* interruptInside(body, 'Enough of the others were completed.', instance);
        } else if (loop.started < loop.total) {
          startNext(body, loop.items);
          showCounts(body);
        }
      },
    },
  };
}

/** As far as the model tells. A condition that reads more than the counters may hold at once. */
function fewestInstances(
  cardinality: Expression | undefined,
  enough: Expression | undefined,
): number | undefined {
  const attempt = <Result>(work: (scope: Scope) => Result, counters: Record<string, number | undefined>) => {
    try {
      return work({ variable: (name) => counters[name], execution: {}, now: 0 });
    } catch {
      return undefined;
    }
  };
  const total = cardinality && attempt((scope) => parseCount(cardinality.text(scope)), {});
  if (!enough) return total;
  for (let completed = 1; completed < Math.min(total ?? Infinity, 10); completed++) {
    const holds = attempt((scope) => enough.holds(scope), {
      nrOfInstances: total,
      nrOfCompletedInstances: completed,
    });
    if (holds !== false)
      return holds || total !== undefined || !/nrOf(Active)?Instances/.test(enough.source)
        ? completed
        : undefined;
  }
  return total;
}

function showCounts(body: Execution): void {
  const { total = 0, started = 0, completed = 0 } = body.token.loop ?? {};
  body.setLocal('nrOfInstances', total);
  body.setLocal('nrOfCompletedInstances', completed);
  body.setLocal('nrOfActiveInstances', started - completed);
}

/** Text names the variable that holds the list. */
function itemsOf(collection: Expression, body: Execution): Json[] {
  const value = collection.evaluate(body);
  const items = typeof value === 'string' ? body.variable(value) : value;
  if (items === undefined) throw new Error(`Expected ${collection.source} to be a list, or to name one.`);
  if (!Array.isArray(items)) throw mismatch(`${collection.source} to be a list`, items);
  return items;
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LIMITS.loopInstances) return Number(text);
  throw new Error(`A multi-instance has a whole number of instances, and at most ${LIMITS.loopInstances}.`);
}
