import { randomUUID } from 'node:crypto';
import { domain } from '@countersign/contracts';
import { Database } from '@countersign/database';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { positionKeeping, positionKeepingSchema } from './position-keeping.js';

// The contract suite has the promises that any core keeps. These are what ours does besides.

let database, db, one, two;
beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...positionKeepingSchema });
  [one, two] = [positionKeeping(db), positionKeeping(db)];
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

const newId = () => randomUUID().slice(0, 30);
const euros = (value) => ({ value: String(value), currency: 'EUR' });
const codeOf = ({ outcomes }) => outcomes[0].refusal?.reasonCode ?? 'done';

function reservation(correlationId, debtorAccount, value, more = {}) {
  return { correlationId, debtorAccount, amount: euros(value), initiator: '', creditAccount: '', ...more };
}
const reserve = (...args) => one.initiateReservation({ reservations: [reservation(...args)] }).then(codeOf);
const book = (correlationId, creditAccount) =>
  one.captureBooking({ bookings: [{ correlationId, creditAccount }] }).then(codeOf);
const control = (accountId, action, more) =>
  two.controlFinancialPositionLog({ accountId, action, actor: 'operator', reason: 'A reason', ...more });
const setLimit = (accountId, value) =>
  two.updateFinancialPositionLog({ accountId, actor: 'operator', overdraftLimit: euros(value) });
const read = async (id) => (await one.retrieveFinancialPositionLog({ accountIds: [id] })).accounts[0];

async function pay(from, to, value) {
  const id = newId();
  const answer = await reserve(id, from, value);
  return answer === 'done' ? book(id, to) : answer;
}

async function open(overdraft = 0, more = {}) {
  const account = {
    id: newId(),
    name: 'Holder',
    currency: 'EUR',
    debitableBy: [],
    overdraftLimit: euros(overdraft),
    ...more,
  };
  expect(codeOf(await one.initiateFinancialPositionLog({ accounts: [account], actor: 'opener' }))).toBe(
    'done',
  );
  return account.id;
}

test('another currency is refused on either side, and only the deposits account has no limit', async () => {
  const [from, dollars] = [await open(10), await open(0, { currency: 'USD', overdraftLimit: undefined })];
  expect([
    await reserve(newId(), dollars, 1),
    await reserve(newId(), from, 1, { creditAccount: dollars }),
    await pay(from, dollars, 1),
    await reserve(newId(), 'internal:blocked-funds:EUR', 1),
  ]).toEqual(['AM03', 'AM03', 'AM03', 'AM04']);
});

test('a balance may pass 2^63 minor units', async () => {
  const id = await open();
  for (let time = 0; time < 2; time++) await pay('internal:deposits:EUR', id, '92233720368547758.07');
  expect((await read(id)).booked.value).toBe('184467440737095516.14');
});

test('one list may repeat a key, hold a malformed amount, and be longer than a batch', async () => {
  const [from, id] = [await open(10_000), newId()];
  const first = [5, 6, 5].map((value) => reservation(id, from, value));
  const rest = Array.from({ length: 2_500 }, (_, n) => reservation(newId(), from, n === 2_222 ? '1\0' : 1));
  const { outcomes } = await one.initiateReservation({ reservations: [...first, ...rest] });
  expect(outcomes.flatMap(({ refusal }, index) => (refusal ? [[index, refusal.cause]] : []))).toEqual([
    [1, domain.RefusalCause.CONFLICT],
    [2_225, domain.RefusalCause.INVALID],
  ]);
  expect((await read(from)).reserved.value).toBe('2504.00');
});

test('an account past a lowered limit can only recover, and the table itself sees to that', async () => {
  const [owing, other] = [await open(10), await open(10)];
  await pay(owing, other, 8);
  expect((await setLimit(owing, 2)).account.available.value).toBe('-6.00');
  expect([await pay(owing, other, 1), await pay(other, owing, 1)]).toEqual(['AM04', 'done']);
  await expect(db.query('UPDATE account SET booked = booked - 1 WHERE id = $1', [owing])).rejects.toThrow(
    'past its overdraft limit',
  );
});

test.each([
  ['open', { unfreeze: 'open', reopen: 'open', freeze: 'frozen', close: 'closed' }],
  ['frozen', { unfreeze: 'open', reopen: 'conflict', freeze: 'frozen', close: 'conflict' }],
  ['closed', { unfreeze: 'conflict', reopen: 'open', freeze: 'conflict', close: 'closed' }],
])('what each action makes of an account that is %s', async (status, expected) => {
  const found = {};
  for (const action of Object.keys(expected)) {
    const id = await open();
    await control(id, { open: 'reopen', frozen: 'freeze', closed: 'close' }[status]);
    found[action] = await control(id, action).then(
      ({ account }) => account.status,
      ({ kind }) => kind,
    );
  }
  expect(found).toEqual(expected);
});

test('each change is recorded once, and so is a further ground for a freeze', async () => {
  const accountId = await open();
  for (const reason of ['Fraud', 'Fraud', 'Court order']) await control(accountId, 'freeze', { reason });
  await Promise.all([setLimit(accountId, 5), setLimit(accountId, 5)]);
  const first = await one.retrieveAccountChanges({ accountId, after: '', limit: 3 });
  const last = await one.retrieveAccountChanges({ accountId, after: first.next, limit: 3 });
  expect([...first.changes, ...last.changes]).toMatchObject([
    { action: 'open', actor: 'opener' },
    { action: 'freeze', reason: 'Fraud' },
    { action: 'freeze', reason: 'Court order' },
    { action: 'update', actor: 'operator', status: 'frozen', overdraftLimit: euros('5.00') },
  ]);
  expect(last.next).toBe('');
});

test('closing races a credit, and one of them is refused', async () => {
  const from = await open(100);
  for (let race = 0; race < 20; race++) {
    const [to, id] = [await open(), newId()];
    await reserve(id, from, 1, { creditAccount: to });
    const [booked] = await Promise.all([book(id, to), control(to, 'close').catch(() => undefined)]);
    const { status, available } = await read(to);
    expect([booked, status, available.value]).toEqual(
      booked === 'done' ? ['done', 'open', '1.00'] : ['AC04', 'closed', '0.00'],
    );
  }
});

test('once a freeze has answered, no more money leaves, however many payments are under way', async () => {
  const [from, to] = [await open(1_000_000), await open()];
  const payers = Array.from({ length: 20 }, async () => {
    let answer;
    do answer = await pay(from, to, 1);
    while (answer === 'done');
    return answer;
  });
  await pay(from, to, 1);
  const { account } = await control(from, 'freeze');
  expect(await Promise.all(payers)).toEqual(Array(20).fill('AC06'));
  expect((await read(from)).booked).toEqual(account.booked);
});

test('F11: whatever is asked at once, money is conserved, limits hold and closed accounts are empty', async () => {
  const [account, key] = [fc.nat(2), fc.nat(5)];
  const command = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(fc.constant('reserve'), account, key) },
    { weight: 3, arbitrary: fc.tuple(fc.constant('book'), account, key) },
    fc.tuple(fc.constantFrom('release', 'bar'), account, key),
    fc.tuple(fc.constantFrom('freeze', 'unfreeze', 'close', 'reopen'), account, key),
  );
  const property = fc.asyncProperty(
    fc.array(fc.array(command, { minLength: 4 }), { minLength: 3, maxLength: 5 }),
    async (waves) => {
      const [ids, run] = [await Promise.all([open(5), open(5), open(5)]), newId()];
      function send([kind, index, number], turn) {
        const [node, id, correlationId] = [turn % 2 ? one : two, ids[index], `${run}-${number}`];
        if (kind === 'reserve')
          return node.initiateReservation({ reservations: [reservation(correlationId, id, 3)] });
        if (kind === 'book') return node.captureBooking({ bookings: [{ correlationId, creditAccount: id }] });
        if (kind === 'release') return node.controlReservation({ correlationIds: [correlationId] });
        if (kind === 'bar') return node.controlBooking({ correlationIds: [correlationId] });
        return control(id, kind).catch((error) => expect(error.kind).toBe('conflict'));
      }
      for (const wave of waves) await Promise.all(wave.map(send));

      const accounts = await Promise.all(ids.map(read));
      expect(accounts.reduce((sum, { booked }) => sum + BigInt(booked.value.replace('.', '')), 0n)).toBe(0n);
      for (const { status, available } of accounts) {
        expect(available.value).toMatch(status === 'closed' ? /^5\.00$/ : /^\d/);
      }
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 25 });
  expect(await one.evaluateFinancialPositionLog({})).toEqual({ discrepancies: [] });
});
