import { text } from 'node:stream/consumers';
import { generalLedger as contract } from '@countersign/contracts';
import { Database } from '@countersign/database';
import { generalLedger, generalLedgerSchema } from '@countersign/general-ledger';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { Statements } from './statements.js';

const { DEBIT, CREDIT } = contract.Direction;
const caller = { subject: 'auditor', roles: [] };

let database, db, ledger, statements, now;
let sequence = 0;
beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...generalLedgerSchema });
  ledger = generalLedger(db, () => now && new Date(now));
  const accounts = { read: async (_, id) => ({ id, name: 'Holder', currency: 'EUR' }) };
  const noRuns = { query: async () => [] };
  statements = new Statements(noRuns, ledger, accounts, { timeZone: 'Europe/Berlin' });
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

function post(account, ...values) {
  const entries = values.map((value) => {
    const amount = { value: value.replace('-', ''), currency: 'EUR' };
    const [from, to] = value.startsWith('-') ? [account, 'other'] : ['other', account];
    const lines = [
      { accountId: from, direction: DEBIT, amount },
      { accountId: to, direction: CREDIT, amount },
    ];
    return { correlationId: `e${sequence++}`, lines };
  });
  return ledger.captureFinancialBookingLog({ entries });
}
const cents = (value) => BigInt(value.replace('.', ''));

test("days are the bank's, and each opens with the last one's closing balance", async () => {
  now = '2026-03-28T22:59:59.999Z';
  await post('a', '10.00');
  now = '2026-03-28T23:00:00.000Z';
  await post('a', '-12.50');
  // Summer time began, so that day had 23 hours.
  now = '2026-03-29T22:00:00.000Z';
  await post('a', '0.01');
  now = '2026-04-02T00:00:00.000Z';

  expect(await statements.page(caller, 'a', { from: '2026-03-29', to: '2026-03-29' })).toMatchObject({
    from: '2026-03-29T00:00:00.000+01:00',
    to: '2026-03-29T23:59:59.999+02:00',
    openingBalance: { value: '10.00' },
    debits: { value: '12.50' },
    credits: { value: '0.00' },
    closingBalance: { value: '-2.50' },
    items: [{ amount: { value: '-12.50' }, balance: { value: '-2.50' } }],
  });
  expect(await statements.page(caller, 'a', {})).toMatchObject({
    from: '2026-04-01T00:00:00.000+02:00',
    openingBalance: { value: '-2.49' },
    items: [],
  });
});

test.each([
  [{ from: '2026-03-02', to: '2026-03-01' }, /to: must be after from/],
  [{ from: '2999-01-01' }, /from: must be in the past/],
  [{ from: '01/02/2026' }, /from: must be a day/],
  [{ after: 'x' }, /after: /],
])('%j is refused', (query, cause) => expect(statements.page(caller, 'a', query)).rejects.toThrow(cause));

test('while postings arrive, the opening balance plus the entries is the closing balance, in pages too', async () => {
  now = null;
  const from = '2026-04-02';
  await post('busy', ...Array.from({ length: 1_100 }, (_, n) => `${n % 3 ? '' : '-'}${n}.01`));
  let reading = true;
  const writers = [1, 2].map(async () => {
    for (let n = 0; reading && n < 2_000; n++) await post('busy', '3.33', '-1.00');
  });
  try {
    const { content } = await statements.file(caller, 'busy', { from, format: 'csv' });
    const rows = parse(await text(content), { bom: true, columns: true });
    const sum = rows.slice(1, -1).reduce((total, { amount }) => total + cents(amount), 0n);
    expect(rows.length).toBeGreaterThanOrEqual(1_102);
    expect(cents(rows[0].balance) + sum).toBe(cents(rows.at(-1).balance));

    const first = await statements.page(caller, 'busy', { from, limit: 400 });
    let page = first;
    while (page.next) page = await statements.page(caller, 'busy', { from, limit: 400, after: page.next });
    expect([page.id, page.closingBalance, page.items.at(-1).balance]).toEqual([
      first.id,
      first.closingBalance,
      first.closingBalance,
    ]);
  } finally {
    reading = false;
    await Promise.all(writers);
  }
});
