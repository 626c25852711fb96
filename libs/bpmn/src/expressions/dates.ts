import { DateTime, type DurationUnit } from 'luxon';
import type { Callable } from './library.js';
import { ExpressionError, mismatch, toDecimal, type Value } from './values.js';

const UNITS = ['Years', 'Months', 'Weeks', 'Days', 'Hours', 'Minutes', 'Seconds'];

const onDate =
  (method: (date: DateTime, argument: Value) => DateTime | number | boolean): Callable =>
  (_, target = null, argument = null) => {
    const result = method(dateOf(target), argument);
    if (!(result instanceof DateTime)) return result;
    const text = result.toISO();
    if (text === null) throw new ExpressionError('The date is out of range.');
    return text;
  };

/** A date is ISO 8601 text, and these are the methods of Joda's `DateTime` that models use on it. All are in UTC. */
export const DATE_METHODS: [string, Callable][] = [
  ...UNITS.flatMap((unit): [string, Callable][] => {
    const length = (count: Value) => ({ [unit.toLowerCase() as DurationUnit]: toDecimal(count).toNumber() });
    return [
      [`plus${unit}`, onDate((date, count) => date.plus(length(count)))],
      [`minus${unit}`, onDate((date, count) => date.minus(length(count)))],
    ];
  }),
  ['toDate', onDate((date) => date)],
  ['withTimeAtStartOfDay', onDate((date) => date.startOf('day'))],
  ['withHourOfDay', onDate((date, hour) => date.set({ hour: toDecimal(hour).toNumber() }))],
  ['isBefore', onDate((date, other) => date < dateOf(other))],
  ['isAfter', onDate((date, other) => date > dateOf(other))],
  ['before', onDate((date, other) => date < dateOf(other))],
  ['after', onDate((date, other) => date > dateOf(other))],
];

/** What getters such as `getTime()` read from a date. */
const PARTS = new Map<string, (date: DateTime) => number>([
  ['time', (date) => date.toMillis()],
  ['millis', (date) => date.toMillis()],
  ['year', (date) => date.year],
  ['monthOfYear', (date) => date.month],
  ['monthValue', (date) => date.month],
  ['dayOfMonth', (date) => date.day],
  ['dayOfWeek', (date) => date.weekday],
  ['dayOfYear', (date) => date.ordinal],
  ['hourOfDay', (date) => date.hour],
  ['minuteOfHour', (date) => date.minute],
]);

export function partOfDate(text: string, name: string): number {
  const part = PARTS.get(name);
  if (part) return part(dateOf(text));
  throw new ExpressionError(`Text has no members, except that a date has ${[...PARTS.keys()].join(', ')}.`);
}

/** The fields of a pattern that Joda and Luxon read alike. */
const FIELD = /^(yy|yyyy|M{1,4}|dd?|EEEE?|HH?|hh?|mm?|ss?|SSS|a|ZZ)$/;

export function formatDate(value: Value, pattern: string): string {
  const shared = pattern.replace(/'[^']*'|([a-zA-Z])\1*/g, (part) => {
    if (part.startsWith("'")) return part;
    const field = part.replaceAll('Y', 'y');
    if (FIELD.test(field)) return field;
    throw new ExpressionError(`A date's pattern cannot have "${part}".`);
  });
  return dateOf(value).toFormat(shared, { locale: 'en-US' });
}

export function dateOf(value: Value): DateTime {
  const date = typeof value === 'string' ? DateTime.fromISO(value, { zone: 'utc' }) : undefined;
  if (!date?.isValid) throw mismatch('an ISO 8601 date', value);
  return date;
}
