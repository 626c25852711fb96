import { expect, test } from '@jest/globals';
import { BusinessCalendar } from './business-calendar.js';

const berlin = new BusinessCalendar({ timeZone: 'Europe/Berlin', holidays: ['2030-04-19', '2030-04-22'] });

test.each([
  ['the same day', '2030-03-27T09:00Z', 0, '2030-03-27T16:00:00.000Z'],
  ['after hours', '2030-03-27T16:00Z', 0, '2030-03-28T16:00:00.000Z'],
  ['over a weekend with a clock change', '2030-03-29T09:00Z', 1, '2030-04-01T15:00:00.000Z'],
  ['from a Saturday', '2030-03-23T09:00Z', 1, '2030-03-26T16:00:00.000Z'],
  ['over Easter', '2030-04-18T09:00Z', 2, '2030-04-24T15:00:00.000Z'],
])('%s', (_name, from, days, due) => {
  expect(new Date(berlin.after(Date.parse(from), days)).toISOString()).toBe(due);
});
