import { DateTime, Duration } from 'luxon';

const LAST_INSTANT = Date.UTC(9999, 11, 31);

/** An ISO 8601 date or time, in UTC unless it has an offset. */
export function timeAt(text: string): number {
  return inRange(DateTime.fromISO(text, { zone: 'utc' }).toMillis(), 'date, such as 2030-01-31T09:00:00Z');
}

export function timeAfter(duration: string, from: number): number {
  const length = Duration.fromISO(/^P.*\d/.test(duration) && !duration.includes('-') ? duration : '');
  const time = length.isValid ? DateTime.fromMillis(from, { zone: 'utc' }).plus(length).toMillis() : NaN;
  return inRange(time, 'duration, such as PT15M');
}

/** A date, or a duration from `now`. */
export function deadline(text: string, now: number): number {
  return text.startsWith('P') ? timeAfter(text, now) : timeAt(text);
}

/** `R3/PT1H` is three times, an hour apart. `R/PT1H` has no end, and its `times` is null. */
export function parseCycle(text: string): { times: number | null; every: string } {
  const [, times, every] = /^R([1-9]\d{0,8})?\/(P[^/]+)$/.exec(text) ?? [];
  if (!every) throw new Error('Expected an ISO 8601 cycle, such as R3/PT1H.');
  if (!times && timeAfter(every, 0) < 1000)
    throw new Error('A cycle with no end needs a second between its turns.');
  timeAfter(every, 0);
  return { times: times ? Number(times) : null, every };
}

function inRange(time: number, expected: string): number {
  if (time >= 0 && time <= LAST_INSTANT) return Math.round(time);
  throw new Error(`Expected an ISO 8601 ${expected}.`);
}
