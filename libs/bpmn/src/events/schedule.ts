import { CronExpressionParser } from 'cron-parser';
import { IANAZone } from 'luxon';
import type { Scope } from '../expressions/library.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { timeAfter, timeAt } from '../time.js';

export interface Turn {
  dueAt: number;
  cycle?: Cycle;
}

export interface Cycle {
  /** A duration, or else a cron expression. */
  every: string;
  zone: string;
  /** If given, the turns are at this time and whole multiples of `every` after it, whenever the timer is set. */
  from?: number | undefined;
  until?: number | undefined;
  /** The turns to come after this one, or null for no end. */
  remaining: number | null;
}

type Schedule = (text: string, now: number, zone: string, until?: number) => Turn | undefined;

const SCHEDULES: Record<string, Schedule> = {
  timeDate: (text, _now, zone) => ({ dueAt: timeAt(text, zone) }),
  timeDuration: (text, now, zone) => ({
    dueAt: text.startsWith('P') ? timeAfter(text, now, zone) : timeAt(text, zone),
  }),
  timeCycle: (text, now, zone, until) => turnAfter(parseCycle(text, now, zone, until), now - 1, now),
};

export function readSchedule(
  definition: XmlElement,
  reader: Reader,
): ((scope: Scope) => Turn | undefined) | undefined {
  const zone = definition.attribute('countersign:timeZone') ?? 'UTC';
  if (!IANAZone.isValidZone(zone))
    reader.refuse(definition, `"${zone}" is not a time zone, such as Europe/Berlin.`);
  for (const [name, schedule] of Object.entries(SCHEDULES)) {
    const xml = definition.child(name);
    if (!xml) continue;
    const expression = reader.expression(xml, xml.text);
    const endDate = name === 'timeCycle' ? reader.attribute(xml, 'vendor:endDate') : undefined;
    reader.tryConstant(xml, expression, (text) => schedule(text, 1, zone));
    reader.tryConstant(xml, endDate, (text) => timeAt(text, zone));
    return (scope) =>
      schedule(expression?.text(scope) ?? '', scope.now, zone, endDate && timeAt(endDate.text(scope), zone));
  }
  reader.refuse(definition, 'A timer needs a timeDate, a timeDuration or a timeCycle.');
  return undefined;
}

/** A cycle's turn after the one that fires now. Turns that were missed are not made up for. */
export function nextTurn({ dueAt, cycle }: Turn, now: number): Turn | undefined {
  if (!cycle) return undefined;
  if (cycle.from !== undefined || isCron(cycle.every)) return turnAfter(cycle, Math.max(dueAt, now), now);
  const onSchedule = timeAfter(cycle.every, Math.min(dueAt, now), cycle.zone) > now;
  return turnAfter(cycle, now, onSchedule ? Math.min(dueAt, now) : now);
}

/** A cycle with fixed turns gives its first after `after`. Any other counts from `since`. */
function turnAfter(cycle: Cycle, after: number, since: number): Turn | undefined {
  const { every, zone, from, until = Infinity, remaining } = cycle;
  if (remaining === 0) return undefined;
  let dueAt;
  if (from !== undefined) dueAt = multipleAfter(every, from, after, zone);
  else if (isCron(every)) dueAt = cronAfter(every, Math.max(after, since), zone);
  else dueAt = timeAfter(every, since, zone);
  if (dueAt === undefined || dueAt > until) return undefined;
  return { dueAt, cycle: { ...cycle, remaining: remaining === null ? null : remaining - 1 } };
}

/** `R3/PT1H`, with a start before the duration, an end after it, or both; or cron. */
function parseCycle(text: string, now: number, defaultZone: string, endDate = Infinity): Cycle {
  const finite = (time: number) => (Number.isFinite(time) ? time : undefined);
  if (isCron(text)) return { every: text, zone: defaultZone, until: finite(endDate), remaining: null };
  const time = String.raw`\d[^/[]*(?:\[[^\]]+\])?`;
  const [, times, start, every, end] =
    new RegExp(`^R([1-9]\\d{0,8})?/(?:(${time})/)?(P[^/]+)(?:/(${time}))?$`).exec(text) ?? [];
  if (!every) throw new Error('Expected an ISO 8601 cycle, such as R3/PT1H, or a cron expression.');
  if ((!times || start) && timeAfter(every, now) - now < 1000) {
    throw new Error('A cycle with a start or with no end needs a second between its turns.');
  }
  const zone = /\[(.+)\]/.exec(start ?? '')?.[1] ?? defaultZone;
  const from = start ? timeAt(start, zone) : undefined;
  // With a start, the count fixes the last turn, so that turns in the past are used up.
  const last = from !== undefined && times ? timeAfter(every, from, zone, Number(times) - 1) : Infinity;
  const until = finite(Math.min(endDate, last, end ? timeAt(end, zone) : Infinity));
  return { every, zone, from, until, remaining: times ? Number(times) : null };
}

/** Each turn is counted from the start, so that neither a short month nor a clock change shifts those after it. */
function multipleAfter(every: string, from: number, after: number, zone: string): number {
  const turn = (count: number) => timeAfter(every, from, zone, count);
  let [low, high] = [-1, 0];
  while (turn(high) <= after) [low, high] = [high, high * 2 + 1];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (turn(middle) > after) high = middle;
    else low = middle;
  }
  return turn(high);
}

function isCron(text: string): boolean {
  return /\s/.test(text);
}

/** Six or seven fields are Quartz's, which begin with seconds, number Sunday 1, and may end with years. Five are Unix's. */
function cronAfter(expression: string, after: number, tz: string): number | undefined {
  const fields = expression.split(/\s+/);
  const [years = '*', ...extra] = fields.splice(6);
  const [, first = '0', last = years === '*' ? '9999' : first] = /^(\d{4})(?:-(\d{4}))?$/.exec(years) ?? [];
  if (fields.length < 5 || extra.length > 0 || (years !== '*' && first === '0')) {
    throw new Error('Expected a cron expression of 5 to 7 fields, with at most one year or range of years.');
  }
  if (fields[5]) fields[5] = fields[5].replace(/(?<![#/\d])[1-7](?!\d)/g, (day) => String(Number(day) - 1));
  const newYear = (year: number) => timeAt(`${year}-01-01`, tz);
  const currentDate = years === '*' ? after : Math.max(after, newYear(Number(first)) - 1);
  const dueAt = CronExpressionParser.parse(fields.join(' '), { currentDate, tz }).next().getTime();
  return years === '*' || dueAt < newYear(Number(last) + 1) ? dueAt : undefined;
}
