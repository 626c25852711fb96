import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

export const calendarSchema = z.strictObject({
  timeZone: z
    .string()
    .refine((name) => IANAZone.isValidZone(name), 'must be a time zone, such as Europe/Berlin')
    .default('UTC'),
  workdays: z.array(z.enum(DAYS)).min(1).default(['mon', 'tue', 'wed', 'thu', 'fri']),
  closesAt: z.iso.time({ precision: -1 }).default('17:00'),
  holidays: z.array(z.iso.date()).default([]),
});

export type CalendarSettings = z.input<typeof calendarSchema>;

export class BusinessCalendar {
  private readonly settings: z.output<typeof calendarSchema>;
  private readonly holidays: Set<string | null>;

  constructor(settings: CalendarSettings = {}) {
    this.settings = calendarSchema.parse(settings);
    this.holidays = new Set(this.settings.holidays);
  }

  /** The close of business, `days` business days on. What arrives after hours counts as arriving on the next such day. */
  after(from: number, days: number): number {
    const { timeZone, workdays, closesAt } = this.settings;
    const closeOf = (day: DateTime) =>
      DateTime.fromISO(`${day.toISODate() ?? ''}T${closesAt}`, { zone: timeZone }).toMillis();
    // Days are counted in UTC, where each has the same length.
    const first = DateTime.fromMillis(from, { zone: timeZone }).setZone('utc', { keepLocalTime: true });
    let left = days;
    for (let day = closeOf(first) > from ? first : first.plus({ days: 1 }); ; day = day.plus({ days: 1 })) {
      const open =
        workdays.some((name) => name === DAYS[day.weekday - 1]) && !this.holidays.has(day.toISODate());
      if (open && left-- === 0) return closeOf(day);
    }
  }
}
