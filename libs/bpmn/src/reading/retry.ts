import type { Scope } from '../expressions/library.js';
import { timeAfter } from '../time.js';
import { splitList, type Reader } from './reader.js';
import type { XmlElement } from './xml.js';

export interface Retry {
  attempts: number;
  /** After the first failure, the second, and so on. The last stands for any that follow. */
  pausesMs: number[];
}

export const DEFAULT_RETRY: Retry = { attempts: 3, pausesMs: [10_000] };

/** `failedJobRetryTimeCycle`, which Camunda also writes on an activity's loop. It is evaluated as each job is made. */
export function readRetry(xml: XmlElement, reader: Reader): ((scope: Scope) => Retry) | undefined {
  const [cycle] = [...xml.peek('multiInstanceLoopCharacteristics'), xml].flatMap(
    (owner) => owner.extension('vendor:failedJobRetryTimeCycle') ?? [],
  );
  const expression = cycle && reader.expression(cycle, cycle.text);
  if (!expression) return undefined;
  reader.tryConstant(cycle, expression, parseRetry);
  return (scope) => parseRetry(expression.text(scope));
}

/** `R5/PT1M`, or Camunda's list of pauses, such as `PT1M,PT10M`. */
function parseRetry(text: string): Retry {
  if (text.startsWith('P')) {
    const pausesMs = splitList(text).map((pause) => timeAfter(pause, 0));
    return { attempts: pausesMs.length + 1, pausesMs };
  }
  const [, times, every] = /^R([1-9]\d{0,8})\/(P[^/]+)$/.exec(text) ?? [];
  if (!times || !every) throw new Error('Retries need a count and a pause, as in R5/PT1M.');
  return { attempts: Number(times), pausesMs: [timeAfter(every, 0)] };
}
