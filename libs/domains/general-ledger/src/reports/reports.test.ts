import { generalLedger as contract } from '@countersign/contracts';
import { Database } from '@countersign/database';
import { createTestDatabase, eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { generalLedger, generalLedgerSchema } from '../index.js';

const { DEBIT, CREDIT } = contract.Direction;
const DAY_MS = 86_400_000;

let database, db, ledger, now;
let sequence = 0;
beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...generalLedgerSchema });
  now = Date.UTC(2026, 0, 1);
  ledger = generalLedger(db, () => new Date(now));
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

const entry = (from, to, value, currency = 'JPY') => ({
  correlationId: `e${sequence++}`,
  lines: [
    { accountId: from, direction: DEBIT, amount: { value: String(value), currency } },
    { accountId: to, direction: CREDIT, amount: { value: String(value), currency } },
  ],
});
const post = (...entries) => ledger.captureFinancialBookingLog({ entries });
const signed = ({ direction, amount }) => (direction === DEBIT ? -1 : 1) * Number(amount.value);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

async function statement(accountId, from, wanted, limit = 0) {
  const key = { accountId, currency: 'JPY' };
  const closing = await ledger.retrieveAccountBalance({ ...key, asOf: wanted });
  const opening = await ledger.retrieveAccountBalance({ ...key, asOf: from });
  const entries = [];
  let after = '';
  do {
    const page = await ledger.retrieveAccountEntries({ ...key, from, to: closing.asOf, after, limit });
    entries.push(...page.entries);
    after = page.next;
  } while (after);
  const [first, last] = [opening, closing].map(({ account }) => Number(account.balance.value));
  return { opening: first, closing: last, entries, to: closing.asOf };
}

test('each period has the entries that a list in memory has, across checkpoints and pages', async () => {
  const start = now;
  const posted = [];
  for (const size of [700, 1, 299, 1, 1_500, 3, 600]) {
    now += DAY_MS;
    const values = Array.from({ length: size }, (_, n) => (n % 3 ? n + 1 : -n - 1));
    await post(...values.map((v) => (v > 0 ? entry('other', 'busy', v) : entry('busy', 'other', -v))));
    posted.push(...values.map((value) => ({ at: now, value })));
  }
  now += DAY_MS;
  const before = (time) => posted.filter(({ at }) => at < time).map(({ value }) => value);
  const time = fc.tuple(fc.nat(7), fc.nat(1)).map(([days, ms]) => start + days * DAY_MS + ms);

  await fc.assert(
    fc.asyncProperty(time, time, fc.constantFrom(299, 700, 0), async (a, b, limit) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      const { opening, closing, entries } = await statement('busy', new Date(from), new Date(to), limit);
      expect([opening, closing]).toEqual([sum(before(from)), sum(before(to))]);
      expect(new Set(entries.map(({ correlationId }) => correlationId)).size).toBe(entries.length);
      expect(entries).toHaveLength(before(to).length - before(from).length);
      expect(opening + sum(entries.map(signed))).toBe(closing);
    }),
    { seed: 5, numRuns: 25 },
  );

  // A later report starts from a checkpoint, and does not read the lines before it.
  const { closing } = await statement('busy', new Date(now), undefined);
  const shift = (minor) => db.query(`UPDATE checkpoint SET credits = credits + ${minor}`);
  await shift(1);
  expect((await statement('busy', new Date(now), undefined)).closing).toBe(closing + 1);
  await shift(-1);
});

test('a report waits for a posting that took its time earlier, and commits later', async () => {
  let report;
  await db.transaction(async (tx) => {
    await tx.query(
      `INSERT INTO line SELECT 'slow', false, n, a, 'JPY', v, posting_time($1)
       FROM (VALUES (1, 'other', -7), (2, 'late', 7)) l(n, a, v)`,
      [new Date(now)],
    );
    now += DAY_MS;
    report = statement('late', new Date(0), undefined);
    await eventually(async () =>
      expect(
        await db.query(`SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`),
      ).toHaveLength(1),
    );
  });
  expect(await report).toMatchObject({ opening: 0, closing: 7, entries: [{ correlationId: 'slow' }] });
});

test('statements taken during postings and reversals follow on from each other, and never change', async () => {
  const nodes = [ledger, generalLedger(db, () => new Date(now - DAY_MS))];
  let from = new Date(now);
  let running = nodes.length;
  const writers = nodes.map(async (node) => {
    for (let turn = 0; turn < 60; turn++, now++) {
      const item = entry('other', 'live', 5);
      await node.captureFinancialBookingLog({ entries: [item] });
      if (turn % 3 === 0) await node.controlFinancialBookingLog({ correlationIds: [item.correlationId] });
    }
    running--;
  });
  const taken = [];
  for (let last = false; !last; from = taken.at(-1).to) {
    last = running === 0;
    taken.push({ from, ...(await statement('live', from, undefined)) });
  }
  await Promise.all(writers);

  expect(taken.at(-1).closing).toBe(400);
  expect(taken.flatMap(({ entries }) => entries)).toHaveLength(160);
  for (const { from, ...first } of taken) {
    expect(first.opening + sum(first.entries.map(signed))).toBe(first.closing);
    expect(await statement('live', from, first.to)).toEqual(first);
  }
});

test('the trial balance by account pages through the accounts of its date, and agrees with the totals', async () => {
  await post(entry('a', 'b', 3), entry('a', 'b', 2, 'EUR'));
  const asOf = new Date((now += DAY_MS));
  await post(entry('a', 'newer', 100));
  const accounts = [];
  let after = '';
  do {
    const page = await ledger.retrieveLedgerAccounts({ asOf, after, limit: 3 });
    accounts.push(...page.accounts);
    after = page.next;
  } while (after);

  expect(accounts.slice(0, 4).map(({ accountId, balance }) => `${accountId} ${balance.value}`)).toEqual([
    'a -2.00',
    'a -3',
    'b 2.00',
    'b 3',
  ]);
  expect(accounts.map(({ accountId }) => accountId)).not.toContain('newer');
  const yen = accounts.filter(({ debits }) => debits.currency === 'JPY');
  const total = { value: String(sum(yen.map(({ debits }) => Number(debits.value)))), currency: 'JPY' };
  expect((await ledger.retrieveTrialBalance({ asOf })).totals[1]).toEqual({ debits: total, credits: total });
});

test('a time to come is taken as the present, and a made-up page is refused', async () => {
  const { asOf } = await ledger.retrieveTrialBalance({ asOf: new Date(now + 9 * DAY_MS) });
  expect(asOf.getTime() - now).toBeLessThan(10);
  await expect(ledger.retrieveLedgerAccounts({ after: 'x', limit: 0 })).rejects.toThrow(/after: must be/);
});

test('the database itself refuses a line in a time that was reported on', async () => {
  const backdated = `INSERT INTO line VALUES
    ('x', false, 1, 'a', 'JPY', -1, '2026-01-02'), ('x', false, 2, 'b', 'JPY', 1, '2026-01-02')`;
  await ledger.retrieveTrialBalance({ asOf: new Date('2026-01-04') });
  await expect(db.query(backdated)).rejects.toThrow(/reported on/);
});
