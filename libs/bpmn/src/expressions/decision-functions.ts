import type { Json } from '../json.js';
import { dateOf } from './dates.js';
import type { Callable } from './library.js';
import { toDecimal, toJson, toText, type Value } from './values.js';

/** A list, one value, or text such as `"a", "b"`, which is how Flowable's table editor writes a list. */
function listOf(value: Value = null): Json[] {
  const json = toJson(value);
  if (typeof json !== 'string') return Array.isArray(json) ? json : [json];
  return json.match(/"[^"]*"|[^,\s][^,]*/g)?.map((item) => item.trim().replace(/^"(.*)"$/s, '$1')) ?? [];
}

const holding =
  (how: 'every' | 'some', wanted: boolean): Callable =>
  (_, collection, values) => {
    const held = new Set(listOf(collection).map(toText));
    return listOf(values)[how]((value) => held.has(toText(value))) === wanted;
  };

const shifted =
  (sign: 1 | -1): Callable =>
  (_, date = null, ...counts) => {
    const [years, months, days] = [0, 1, 2].map((at) => sign * toDecimal(counts[at] ?? 0).toNumber());
    return dateOf(date).plus({ years, months, days }).toISO();
  };

/** The functions that Flowable's decision tables are written with. */
export const DECISION_FUNCTIONS: [string, Callable][] = [
  ['collection:allOf', holding('every', true)],
  ['collection:contains', holding('every', true)],
  ['collection:notAllOf', holding('every', false)],
  ['collection:anyOf', holding('some', true)],
  ['collection:containsAny', holding('some', true)],
  ['collection:noneOf', holding('some', false)],
  ['date:now', ({ now }) => new Date(now).toISOString()],
  ['date:toDate', (_, date = null) => dateOf(date).toISO()],
  ['date:addDate', shifted(1)],
  ['date:subtractDate', shifted(-1)],
];
