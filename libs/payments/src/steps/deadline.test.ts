import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import {
  TestBank,
  FROZEN,
  HELD,
  HOUR_MS,
  LISTED,
  PAID,
  Stopped,
  UNTOUCHED,
  client,
  euros,
  operator,
} from '../testing/test-bank.js';

const deadlineMs = HOUR_MS;

let bank;
beforeAll(async () => void (bank = await TestBank.open()));
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(() => bank.close());

const passDeadline = () => bank.pass(deadlineMs + 1);
const lateFor = (step) => (activity, call) => (activity === step && passDeadline(), call());
const dyingAfter = (step) => async (activity, call) => {
  const answer = await call();
  if (activity === step) throw new Stopped();
  return answer;
};

describe('a payment that is not booked by its deadline', () => {
  test.each(['reserveFunds', 'assessRisk', 'screenParties', 'postJournalEntry', 'bookFunds'])(
    'never is, if that passes before %s',
    async (step) => {
      const order = await bank.order({ deadlineMs });
      expect([await bank.tell(order.id, lateFor(step)), await bank.money(order)]).toEqual([
        'rejected AB03',
        UNTOUCHED,
      ]);
    },
  );

  test('never is, though its booking was sent in time', async () => {
    const { positionKeeping } = bank.domains;
    const { captureBooking } = positionKeeping;
    const order = await bank.order({ deadlineMs });
    positionKeeping.captureBooking = (request) => (passDeadline(), captureBooking(request));
    const ending = await bank
      .tell(order.id)
      .finally(() => Object.assign(positionKeeping, { captureBooking }));
    expect([ending, await bank.money(order)]).toEqual(['rejected AB03', UNTOUCHED]);
  });

  test('never is, though its referral was approved in time', async () => {
    const order = await bank.pay({ deadlineMs, amount: euros('10000.00') });
    await bank.deliver(order.id, 'approve');
    passDeadline();
    expect([await bank.tell(order.id), await bank.money(order)]).toEqual(['rejected AB03', UNTOUCHED]);
  });
});

test('one that was booked in time is settled, though that is found out only afterwards', async () => {
  const order = await bank.order({ deadlineMs });
  expect(await bank.tell(order.id, dyingAfter('bookFunds'))).toBe('processing');
  passDeadline();
  expect([await bank.tell(order.id), await bank.money(order)]).toEqual(['settled', PAID]);
  const { createdAt, deadlineAt } = await bank.side.payments.read(client, order.id);
  expect(deadlineAt - createdAt).toBe(deadlineMs);
});

describe.each([
  ['is in review', (id) => bank.tell(id)],
  ['the saga never heard of', (id) => bank.tell(id, dyingAfter('screenParties'))],
])('a hit that %s', (_which, begin) => {
  test.each([
    ['approve', 'rejected AB03', UNTOUCHED],
    ['reject', 'rejected MS03', UNTOUCHED],
    ['block', 'blocked', FROZEN],
  ])('is held past the deadline until people %s it', async (decision, ending, money) => {
    const order = await bank.order({ deadlineMs, creditorName: LISTED });
    await begin(order.id);
    passDeadline();
    expect([await bank.tell(order.id), await bank.money(order)]).toEqual(['in_review', HELD]);
    expect((await bank.side.timelines.read(operator, order.id)).explanation.standing).toMatch(
      /deadline has passed/,
    );
    expect([await bank.decide(order.id, decision), await bank.money(order)]).toEqual([ending, money]);
  });
});

test.each(['postJournalEntry', 'bookFunds'])(
  'a block goes on if the deadline passes before %s',
  async (step) => {
    const order = await bank.pay({ deadlineMs, creditorName: LISTED });
    await bank.deliver(order.id, 'block');
    expect([await bank.tell(order.id, lateFor(step)), await bank.money(order)]).toEqual(['blocked', FROZEN]);
  },
);

test("a payment's deadline does not bind its return", async () => {
  const order = await bank.pay({ deadlineMs });
  passDeadline();
  const id = await bank.start('return', operator, {
    payment: order.id,
    returnReason: 'AM05',
    note: 'Twice',
  });
  await bank.tell(id);
  expect([await bank.decide(id, 'approve'), await bank.money(order)]).toEqual(['settled', UNTOUCHED]);
});
