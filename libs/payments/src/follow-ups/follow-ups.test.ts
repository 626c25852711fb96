import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  TestBank,
  FROZEN,
  HOUR_MS,
  LISTED,
  PAID,
  Stopped,
  UNTOUCHED,
  client,
  dyingAfter,
  euros,
  officer,
  operator,
} from '../testing/test-bank.js';

let bank;
beforeAll(async () => void (bank = await TestBank.open()));
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(() => bank.close());

const askReturn = ({ id }, caller = operator, more = {}) =>
  bank.start('return', caller, { payment: id, returnReason: 'AM05', note: 'Paid twice', ...more });
const askRelease = ({ id }, to = 'debtor') =>
  bank.start('release', operator, { payment: id, to, authority: 'Licence 7', note: 'See the licence' });

async function inReview(asking) {
  const id = await asking;
  expect(await bank.tell(id)).toBe('in_review');
  return id;
}

async function blocked(more) {
  const order = await bank.pay({ creditorName: LISTED, ...more });
  expect(await bank.decide(order.id, 'block')).toBe('blocked');
  return order;
}

describe('a return', () => {
  test('holds the funds where they were paid, and moves them back once two people approve', async () => {
    const order = await bank.pay();
    const id = await inReview(askReturn(order));
    expect(await bank.money(order)).toBe('49900.00/0.00 100.00/100.00');
    expect((await bank.side.payments.read(officer, order.id)).return).toMatchObject({ status: 'in_review' });
    expect((await bank.side.payments.read(client, order.id)).return).toBeUndefined();

    expect([await bank.decide(id, 'approve'), await bank.money(order)]).toEqual(['settled', UNTOUCHED]);
    expect(await bank.side.payments.read(client, order.id)).toMatchObject({
      status: 'settled',
      return: { correlationId: id, status: 'settled', returnReason: 'AM05' },
    });
    await expect(askReturn(order)).rejects.toThrow(`already has the return ${id}, which is settled`);
  });

  test('of a payment to another bank comes out of the clearing account', async () => {
    const order = await bank.pay({ creditorAccount: 'DE89370400440532013000' });
    const id = await inReview(askReturn(order));
    expect(await bank.decide(id, 'approve')).toBe('settled');
    expect((await bank.side.followUps.read('return', operator, id)).fromAccount).toBe(
      'internal:clearing:EUR',
    );
    expect((await bank.side.accounts.read(operator, order.debtorAccount)).booked.value).toBe('50000.00');
  });

  test.each([
    ['one approver', (id) => bank.decide(id, 'approve', ['officer-2']), 'rejected MS03'],
    ['one approver twice', (id) => bank.decide(id, 'approve', ['officer-2', 'officer-2']), 'rejected MS03'],
    ['the approval of whoever asked', (id) => bank.decide(id, 'approve'), 'rejected MS03'],
    ['one rejection', (id) => bank.decide(id, 'reject', ['officer-2']), 'rejected MS03'],
    ['its deadline', (id) => (bank.pass(73 * HOUR_MS), bank.tell(id)), 'rejected MS03'],
    [
      'a cancel',
      (id) => bank.side.host.sagas.cancel('return', officer, id, 0).then(() => bank.tell(id)),
      'cancelled CUST',
    ],
  ])('moves nothing after %s, and can then be asked for again', async (_what, end, ending) => {
    const order = await bank.pay();
    expect([await end(await inReview(askReturn(order, officer))), await bank.money(order)]).toEqual([
      ending,
      PAID,
    ]);
    expect(await bank.decide(await inReview(askReturn(order)), 'approve')).toBe('settled');
  });

  test('asks nobody if the money has been spent', async () => {
    const order = await bank.pay();
    await bank.pay({ debtorAccount: order.creditorAccount, amount: euros('0.01') });
    const id = await askReturn(order);
    expect(await bank.tell(id)).toBe('rejected AM04');
    expect((await bank.side.followUps.read('return', operator, id)).reasonText).toMatch(
      /no longer has the funds/,
    );
  });

  test('to a payer who has been listed since is a hit, and what is then blocked can be released', async () => {
    const order = await bank.pay({ debtorAccount: await bank.account('50000', 'Quorvath Maritime') });
    await bank.list('Quorvath Maritime');
    const id = await inReview(askReturn(order));
    expect(await bank.decide(id, 'approve')).toBe('in_review');
    expect([await bank.decide(id, 'block'), await bank.money(order)]).toEqual(['blocked', FROZEN]);
    await expect(askReturn(order)).rejects.toThrow('which is blocked');
    expect(await bank.decide(await inReview(askRelease(order)), 'approve')).toBe('settled');
    expect(await bank.money(order)).toBe(UNTOUCHED);
  });

  test('is safe to repeat, and its id cannot be used for anything else', async () => {
    const order = await bank.pay();
    const correlationId = await inReview(askReturn(order));
    expect(await askReturn(order, operator, { correlationId })).toBe(correlationId);
    await expect(askReturn(order, operator, { correlationId, note: 'Other' })).rejects.toThrow(
      'was used before',
    );
  });
});

describe('a release', () => {
  test.each([
    ['creditor', PAID],
    ['debtor', UNTOUCHED],
  ])('to the %s moves the blocked funds, though the party is still listed', async (to, money) => {
    const order = await blocked();
    const id = await inReview(askRelease(order, to));
    expect(await bank.money(order)).toBe(FROZEN);
    expect([await bank.decide(id, 'approve'), await bank.money(order)]).toEqual(['settled', money]);
    expect((await bank.side.timelines.read(client, order.id)).explanation.standing).toBe(
      `It was blocked. Its release, ${id}, is settled.`,
    );
    await expect(askRelease(order)).rejects.toThrow(`already has the release ${id}`);
  });

  test('asks again about a party that was listed while people thought', async () => {
    const order = await blocked({ remittance: 'For Zelnitho Chartering' });
    const id = await inReview(askRelease(order, 'creditor'));
    await bank.list('Zelnitho Chartering');
    expect(await bank.decide(id, 'approve')).toBe('in_review');
    expect([await bank.decide(id, 'reject'), await bank.money(order)]).toEqual(['rejected MS03', FROZEN]);
  });
});

test.each([
  ['a return of a blocked payment', async () => askReturn(await blocked()), 'is blocked, and only a settled'],
  ['a return of an unfinished one', async () => askReturn(await bank.order()), 'is processing'],
  ['a release of a settled one', async () => askRelease(await bank.pay()), 'none of its funds are blocked'],
  [
    'a return of a return',
    async () => askReturn({ id: await askReturn(await bank.pay()) }),
    'is not the CorrelationID of a payment',
  ],
  ["a client's return", async () => askReturn(await bank.pay(), client), 'not been granted'],
  [
    'an unknown reason',
    () => askReturn({ id: 'any' }, operator, { returnReason: 'XX99' }),
    'returnReason: must be one of',
  ],
])('%s is refused', (_what, ask, message) => expect(ask()).rejects.toThrow(message));

// The creditor's account and the blocked-funds account both hold enough for a second one to go through.
describe.each([
  [
    'return',
    async () => bank.pay({ creditorAccount: await bank.account('900') }),
    askReturn,
    '49900.00/0.00 1000.00/0.00',
    '50000.00/0.00 900.00/0.00',
  ],
  ['release', () => blocked().then(() => blocked()), askRelease, FROZEN, UNTOUCHED],
])('a %s happens at most once', (kind, paid, ask, before, after) => {
  test('when 12 are asked for at once', async () => {
    const order = await paid();
    const results = await Promise.allSettled(Array.from({ length: 12 }, () => ask(order)));
    const [winner, ...others] = results.filter(({ value }) => value);
    expect(others).toEqual([]);
    const refusals = results.flatMap(({ reason }) => reason?.message ?? []);
    expect(refusals).toEqual(
      Array(11).fill(expect.stringContaining(`already has the ${kind} ${winner.value}`)),
    );
  });

  test('when its runs die and race, beside a cancel and a second request', async () => {
    const property = fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 }),
      fc.nat(8),
      async (deaths, cancelAt) => {
        const order = await paid();
        const first = await inReview(ask(order));
        await bank.deliver(first, 'approve');
        let [calls, second] = [0, undefined];
        const askAgain = async () => (second ??= await ask(order).catch(() => undefined));
        const meddle = (die) => async (activity, call) => {
          if (++calls === cancelAt) await bank.side.host.sagas.cancel(kind, operator, first, 0);
          await askAgain();
          return die(activity, call);
        };
        await Promise.all(deaths.map((count) => bank.tell(first, meddle(dyingAfter(count)))));

        const ending = await bank.tell(first);
        await askAgain();
        expect([ending, !!second, await bank.money(order)]).toEqual(
          ending === 'settled' ? ['settled', false, after] : ['cancelled CUST', true, before],
        );
        if (second)
          expect([await bank.decide(await inReview(second), 'approve'), await bank.money(order)]).toEqual([
            'settled',
            after,
          ]);
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 12 });
  });

  test('when the booking of a cancelled one arrives after its successor has settled', async () => {
    const order = await paid();
    const first = await inReview(ask(order));
    await bank.deliver(first, 'approve');
    await bank.tell(first, (activity, call) =>
      activity === 'bookFunds' ? Promise.reject(new Stopped()) : call(),
    );
    await bank.side.host.sagas.cancel(kind, operator, first, 0);
    expect(await bank.tell(first)).toBe('cancelled CUST');
    expect(await bank.decide(await inReview(ask(order)), 'approve')).toBe('settled');

    const late = await bank.side.activities.bookFunds({
      correlationIds: [first],
      heedCancel: false,
      args: { to: 'creditor' },
    });
    expect([late, await bank.money(order)]).toEqual([[{ refused: expect.any(String) }], after]);
  });
});

describe('reconcile', () => {
  let own;
  beforeAll(async () => void (own = await TestBank.open()));
  afterAll(() => own.close());

  const oneVote = "UPDATE conversation SET decision = decision #- '{votes,1}'";
  test.each([
    ['return', oneVote, 'two people did not approve the return'],
    ['release', oneVote, 'two people did not approve the release'],
    ['return', `UPDATE run SET input = input || '{"payment": "nothing"}'`, 'there is no such payment'],
    ['release', `UPDATE run SET input = input || '{"to": "creditor"}'`, "are not that payment's"],
    ['return', "UPDATE run SET status = 'rejected'", 'It is rejected, but was booked'],
  ])('finds a %s after %s', async (kind, tampering, detail) => {
    const { id: payment } = await own.pay(kind === 'release' ? { creditorName: LISTED } : {});
    if (kind === 'release') await own.decide(payment, 'block');
    const request = kind === 'release' ? { to: 'debtor', authority: 'Licence' } : { returnReason: 'AM05' };
    const id = await own.start(kind, operator, { payment, note: 'Note', ...request });
    await own.tell(id);
    await own.decide(id, 'approve');
    await own.db.query(`${tampering} WHERE correlation_id = $1`, [id]);
    expect(await own.breaks()).toContainEqual(
      expect.objectContaining({ subject: id, detail: expect.stringContaining(detail) }),
    );
  });
});
