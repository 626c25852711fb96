import { expect, test } from '@jest/globals';
import { compile } from '../reading/compile.js';
import { diagram } from '../testing/diagram.js';
import { nextTurn } from './schedule.js';

function compiled(cycle, zone = 'UTC', attributes = '') {
  const definition = `<timerEventDefinition countersign:timeZone="${zone}"><timeCycle ${attributes}>${cycle}</timeCycle></timerEventDefinition>`;
  return compile(diagram('p', `<startEvent id="a">${definition}</startEvent>`));
}

/** Up to three turns, each fired on time. */
function turns(now, ...timer) {
  const found = [];
  let turn = compiled(...timer)
    .processes[0].nodes.get('a')
    .event.schedule({ now: Date.parse(now) });
  for (; turn && found.length < 3; turn = nextTurn(turn, turn.dueAt))
    found.push(new Date(turn.dueAt).toISOString().slice(5, 16));
  return found;
}

test.each([
  [
    'F19: a cycle that began on the hour, long ago',
    '2030-03-01T08:10Z',
    ['R/2020-01-01T00:00:00Z/PT15M'],
    ['03-01T08:15', '03-01T08:30', '03-01T08:45'],
  ],
  [
    'F19: cron over the clock change',
    '2030-03-29T12:00Z',
    ['0 0 9 * * ?', 'Europe/Berlin'],
    ['03-30T08:00', '03-31T07:00', '04-01T07:00'],
  ],
  [
    'F19: days over the clock change',
    '2030-03-29T12:00Z',
    ['R/2030-01-01T09:00/P1D', 'Europe/Berlin'],
    ['03-30T08:00', '03-31T07:00', '04-01T07:00'],
  ],
  [
    'a zone in the start',
    '2030-10-25T12:00Z',
    ['R/2030-01-01T09:00+01:00[Europe/Berlin]/P1D'],
    ['10-26T07:00', '10-27T08:00', '10-28T08:00'],
  ],
  [
    'the ends of months',
    '2030-01-01T00:00Z',
    ['R/2030-01-31T00:00Z/P1M'],
    ['01-31T00:00', '02-28T00:00', '03-31T00:00'],
  ],
  ['a count that is partly used up', '2030-01-01T01:30Z', ['R3/2030-01-01T00:00Z/PT1H'], ['01-01T02:00']],
  ['a cycle that is over', '2031-01-01T00:00Z', ['R3/2030-01-01T00:00Z/PT1H'], []],
  ['a count', '2030-01-01T00:10Z', ['R2/PT1H'], ['01-01T01:10', '01-01T02:10']],
  ['an end', '2030-01-01T00:00Z', ['R/PT1H/2030-01-01T01:30Z'], ['01-01T01:00']],
  [
    'an endDate',
    '2030-01-01T00:00Z',
    ['0 0/30 * * * ?', 'UTC', 'flowable:endDate="2030-01-01T01:00Z"'],
    ['01-01T00:30', '01-01T01:00'],
  ],
  [
    "Quartz's day 2, Monday",
    '2030-01-01T00:00Z',
    ['0 0 0 ? * 2#1'],
    ['01-07T00:00', '02-04T00:00', '03-04T00:00'],
  ],
  [
    "Unix's day 2, Tuesday",
    '2030-01-01T01:00Z',
    ['0 0 * * 2'],
    ['01-08T00:00', '01-15T00:00', '01-22T00:00'],
  ],
  ['a year', '2030-01-01T00:00Z', ['0 0 0 L 2 ? 2032'], ['02-29T00:00']],
])('%s', (_name, now, timer, expected) => {
  expect(turns(now, ...timer)).toEqual(expected);
});

test('turns that were missed are not made up for', () => {
  const cycle = { every: 'PT1H', zone: 'UTC', from: 0, remaining: null };
  expect(nextTurn({ dueAt: 0, cycle }, 10.5 * 3_600_000).dueAt).toBe(11 * 3_600_000);
});

test.each([['R/PT0S'], ['R5/2030-01-01/PT0S'], ['0 0 25 * * ?'], ['a b'], ['0 0 9 * * ?', 'Mars/Olympus']])(
  '%s is refused',
  (...timer) => {
    expect(compiled(...timer).problems[0]).toMatchObject({ elementId: 'a' });
  },
);
