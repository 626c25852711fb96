import { queryWith } from '@countersign/database';
import { cursorOf } from '@countersign/domain-kit';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { TestBank, client, operator, otherClient } from '../testing/test-bank.js';
import { searchQuery } from './search-payments.js';
import { parseSearch } from './search-request.js';

const COUNT = 20_000;
const START = Date.parse('2026-03-01T00:00:00Z');
const STATUSES = ['processing', 'in_review', 'rejected', 'cancelled', 'blocked'];

/** Ten at a time share their moment of acceptance, as a file's payments do. Every third such group is a file, and 3,000 old ones are another. */
const PAYMENTS = Array.from({ length: COUNT }, (_, n) => {
  const group = Math.floor(n / 10);
  const isInLarge = n >= 1_000 && n < 4_000;
  return {
    id: `p-${String(n).padStart(5, '0')}`,
    initiator: n % 400 === 7 ? 'client' : 'somebody',
    status: STATUSES[n % 499] ?? 'settled',
    at: new Date(START + group * 600_000),
    file: group % 3 === 0 ? `file-${group}` : null,
    position: group % 3 === 0 ? (n % 10) + 1 : null,
    ...(isInLarge && { file: 'large', position: n - 999 }),
    cents: 100 + ((n * 37) % 5_000),
    debtorAccount: n % 2 === 0 ? 'HOT' : `A${n % 301}`,
    creditorAccount: `A${n % 307}`,
    endToEndId: n % 5 === 0 ? undefined : `ref-${n % 9_000}`,
    currency: n % 11 === 0 ? 'USD' : 'EUR',
  };
}).reverse();

const decimal = (cents) => `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;

let bank;
beforeAll(async () => {
  bank = await TestBank.open({ timeZone: 'Europe/Berlin' });
  const rows = PAYMENTS.map(({ cents, currency, debtorAccount, creditorAccount, endToEndId, ...row }) => ({
    ...row,
    input: { debtorAccount, creditorAccount, endToEndId, amount: { value: decimal(cents), currency } },
  }));
  // The microsecond is more than a Date holds, so a cursor must not pass through one.
  await bank.db.query(
    `INSERT INTO run (correlation_id, saga, initiator, digest, input, status, batch_id, batch_position, in_chunk, created_at, ended_at)
     SELECT id, 'payment', initiator, '', input, status, file, position, file IS NOT NULL AND status <> 'in_review',
       at + '1 microsecond', CASE WHEN status NOT IN ('processing', 'in_review') THEN at END
     FROM json_to_recordset($1) r(id text, initiator text, input jsonb, status text, file text, position int, at timestamptz)`,
    [JSON.stringify(rows)],
  );
  await bank.db.query('ANALYZE run');
});
afterAll(() => bank.close());

async function found(search, { caller = operator, pages = 1 } = {}) {
  const ids = [];
  for (let after = ''; after !== undefined && pages-- > 0;) {
    const page = await bank.side.payments.search(caller, { ...search, after });
    ids.push(...page.items.map(({ correlationId }) => correlationId));
    after = page.next;
  }
  return ids;
}

test('pages of any search hold just what passes its filters, newest first', async () => {
  const filters = fc.record(
    {
      account: fc.constantFrom('HOT', 'A5', 'A300', 'NONE'),
      status: fc.constantFrom('settled', 'settled', ...STATUSES),
      currency: fc.constantFrom('EUR', 'USD'),
      min: fc.integer({ min: 0, max: 3_000 }),
      max: fc.integer({ min: 900, max: 5_200 }),
      to: fc.nat(2_000).map((group) => new Date(START + group * 600_000)),
    },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(
    filters,
    fc.integer({ min: 1, max: 13 }),
    async ({ min, max, to, ...exact }, limit) => {
      const { account, status, currency } = exact;
      const expected = PAYMENTS.filter(
        (payment) =>
          [undefined, payment.debtorAccount, payment.creditorAccount].includes(account) &&
          [undefined, payment.status].includes(status) &&
          [undefined, payment.currency].includes(currency) &&
          !(payment.cents < min || payment.cents > max || payment.at >= to),
      );
      const [minAmount, maxAmount] = [min, max].map((cents) => (cents === undefined ? '' : decimal(cents)));
      const search = { ...exact, minAmount, maxAmount, to: to?.toISOString(), limit };
      expect(await found(search, { pages: 3 })).toEqual(expected.slice(0, 3 * limit).map(({ id }) => id));
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test.each([
  [{ correlationId: 'p-00031' }, ['p-00031']],
  [{ endToEndId: 'ref-31' }, ['p-18031', 'p-09031', 'p-00031']],
  [{ amount: '1.0' }, ['p-15000', 'p-10000', 'p-05000', 'p-00000']],
  [{ file: 'file-3', limit: 2 }, ['p-00039', 'p-00038']],
  [{ endToEndId: "ref-31' OR '1'='1" }, []],
])('%j finds %j', async (search, ids) => expect(await found(search)).toEqual(ids));

test("a day is the bank's", async () => {
  const ids = await found({ from: '2026-03-02', to: '2026-03-02', limit: 200 }, { pages: 9 });
  expect([ids.length, ids.at(-1)]).toEqual([24 * 60, 'p-01380']);
});

test("a large file's pages give each of its payments once, the last first", async () => {
  const ids = PAYMENTS.filter(({ file }) => file === 'large').map(({ id }) => id);
  expect(await found({ file: 'large', limit: 200 }, { pages: 16 })).toEqual(ids);
});

test('a client finds only what it sent', async () => {
  const own = PAYMENTS.filter(({ initiator }) => initiator === 'client').map(({ id }) => id);
  expect(await found({}, { caller: client, pages: 9 })).toEqual(own);
  expect(await found({ correlationId: own[0] }, { caller: otherClient })).toEqual([]);
});

test.each([
  [{ status: 'paid' }, 'status: must be one of'],
  [{ minAmount: '12,50' }, 'minAmount: must be a decimal'],
  [{ from: '01.03.2026' }, 'from: must be a day'],
  [{ after: 'nonsense' }, 'after: must be the "next"'],
  [{ limit: '201' }, 'limit'],
  [{ acount: 'HOT' }, 'acount'],
])('%j is refused', (search, message) =>
  expect(bank.side.payments.search(operator, search)).rejects.toThrow(message),
);

describe('a page costs a few rows, whatever the table holds', () => {
  const rowsRead = ({ Plans = [], ...node }) =>
    (node['Relation Name']
      ? (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops']
      : 0) + Plans.reduce((sum, plan) => sum + rowsRead(plan), 0);
  const deep = cursorOf([String((START + 600_000 * 100) * 1_000), 0, 'p-01000']);

  test.each(
    [
      [{}],
      [{ after: deep }],
      [{ correlationId: 'p-00031' }],
      [{ endToEndId: 'ref-31' }],
      [{ account: 'HOT' }],
      [{ account: 'HOT', after: deep }],
      [{ account: 'A5' }],
      [{ status: 'blocked' }],
      [{ status: 'in_review' }],
      [{ amount: '1.00' }],
      [{ minAmount: '50.90' }],
      [{ from: '2026-03-02', to: '2026-03-02' }],
      [{ file: 'file-3' }],
      [{ file: 'large' }],
      [{}, 'client'],
    ].map(([search, initiator]) => ({ search, initiator })),
  )('$search $initiator', async ({ search, initiator }) => {
    const parsed = parseSearch({ ...search, limit: 20 }, 'UTC');
    const [
      {
        'QUERY PLAN': [{ Plan }],
      },
    ] = await queryWith(
      bank.db,
      (bind) => `EXPLAIN (ANALYZE, FORMAT JSON) ${searchQuery(parsed, initiator, bind)}`,
    );
    expect(rowsRead(Plan)).toBeLessThan(COUNT / 40);
  });
});
