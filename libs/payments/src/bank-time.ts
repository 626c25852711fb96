import { DateTime } from 'luxon';
import { z } from 'zod';

export const dayOrTime = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], {
    error: 'must be a day such as 2026-01-31, or a time with its offset such as 2026-01-31T12:00:00Z',
  })
  .refine((text) => text >= '1970' && text < '9999', 'must be between 1970 and 9998')
  .optional();

/** A time is taken as it is. A day is the bank's, and stands for its start or for the start of the next. */
export function instantOf(
  text: string | undefined,
  ofDay: 'start' | 'end',
  timeZone: string,
): Date | undefined {
  if (text === undefined) return undefined;
  const time = DateTime.fromISO(text, { zone: timeZone });
  return (text.includes('T') || ofDay === 'start' ? time : time.plus({ days: 1 }).startOf('day')).toJSDate();
}
