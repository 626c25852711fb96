import { DateTime, Duration } from 'luxon';

const LAST_INSTANT = Date.UTC(9999, 11, 31);

/** An ISO 8601 date or time, in `zone` unless it has an offset or a zone of its own. */
export function timeAt(text: string, zone = 'utc'): number {
  return inRange(DateTime.fromISO(text, { zone }).toMillis(), 'date, such as 2030-01-31T09:00:00Z');
}

/** Days and longer units are those of the calendar in `zone`. */
export function timeAfter(duration: string, from: number, zone = 'utc', times = 1): number {
  const length = Duration.fromISO(/^P.*\d/.test(duration) && !duration.includes('-') ? duration : '');
  const start = DateTime.fromMillis(from, { zone });
  const time = length.isValid ? start.plus(length.mapUnits((count) => count * times)).toMillis() : NaN;
  return inRange(time, 'duration, such as PT15M');
}

/** A date, or a duration from `now`. */
export function deadline(text: string, now: number): number {
  return text.startsWith('P') ? timeAfter(text, now) : timeAt(text);
}

function inRange(time: number, expected: string): number {
  if (time >= 0 && time <= LAST_INSTANT) return Math.round(time);
  throw new Error(`Expected an ISO 8601 ${expected}.`);
}
