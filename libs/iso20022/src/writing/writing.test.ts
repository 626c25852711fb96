import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { writeCamt053, writeStatementCsv, writeStatusReport } from '../index.js';

/** The texts of each element with that name. It throws if the document is not well-formed. */
function textsOf(xml, wanted) {
  const parser = new SaxesParser();
  const found = [];
  let name;
  parser.on('opentag', (tag) => (name = tag.name));
  parser.on('closetag', () => (name = undefined));
  parser.on('text', (value) => name === wanted && found.push(value));
  parser.write(xml).close();
  return found;
}

const header = { id: 'R1', createdAt: new Date(0) };
const report = (more, payments = []) =>
  text(writeStatusReport({ ...header, original: { transactions: 2 }, counts: {}, ...more }, [payments]));

test.each([
  [{ settled: 2, rejected: 0 }, 'ACSC', ['2']],
  [{ settled: 1, rejected: 1 }, 'PART', ['1', '1']],
  [{ rejected: 1, cancelled: 1 }, 'RJCT', ['2']],
  [{ blocked: 2 }, 'RJCT', ['2']],
  [{ settled: 1, processing: 1 }, 'PDNG', []],
  [{ settled: 1, in_review: 1 }, 'PART', []],
  [{ rejected: 1, in_review: 1 }, 'PDNG', []],
  [{ scheduled: 2 }, 'ACTC', []],
  [{ scheduled: 1, rejected: 1 }, 'PART', []],
])('a file with %j is %s, and has totals only once all have ended', async (counts, status, totals) => {
  const xml = await report({ counts });
  expect([textsOf(xml, 'GrpSts'), textsOf(xml, 'DtldNbOfTxs')]).toEqual([[status], totals]);
});

test('a report gives each payment its status and reason, and a refused file only its faults', async () => {
  const payments = [
    { position: 1, status: 'in_review' },
    { position: 2, status: 'rejected', reasonCode: 'AM04' },
    { position: 3, status: 'cancelled' },
  ];
  const xml = await report({}, payments);
  expect([textsOf(xml, 'TxSts'), textsOf(xml, 'Cd')]).toEqual([
    ['PDNG', 'RJCT', 'RJCT'],
    ['AM04', 'CUST'],
  ]);
  const refused = await report({ faults: [{ reasonCode: 'AM19', message: 'Wrong <count>' }] }, payments);
  expect(['GrpSts', 'TxSts', 'AddtlInf'].map((name) => textsOf(refused, name))).toEqual([
    ['RJCT'],
    [],
    ['Wrong <count>'],
  ]);
});

const euros = (value) => ({ value, currency: 'EUR' });
const statement = {
  id: 'S1',
  account: { id: 'A', name: 'Holder', currency: 'EUR' },
  from: '2027-01-01T00:00:00.000+01:00',
  to: '2027-01-31T23:59:59.999+01:00',
  openingBalance: euros('1.00'),
  credits: euros('0.00'),
  debits: euros('5.00'),
  closingBalance: euros('-4.00'),
};
const paying = (name) => [
  [
    {
      id: 'N1',
      correlationId: 'c1',
      kind: 'payment',
      isReversal: false,
      bookedAt: statement.from,
      amount: euros('-5.00'),
      balance: euros('-4.00'),
      debtor: { name: 'Holder', account: 'A' },
      creditor: { name, account: 'B' },
    },
  ],
];

test('camt.053 gives the sign of a balance or an entry as its indicator', async () => {
  const xml = await text(writeCamt053(header, statement, paying('Payee')));
  expect([textsOf(xml, 'Amt'), textsOf(xml, 'CdtDbtInd')]).toEqual([
    ['1.00', '4.00', '5.00'],
    ['CRDT', 'DBIT', 'DBIT'],
  ]);
  const huge = { ...statement, credits: euros('12345678901234567.00') };
  expect(() => writeCamt053(header, huge, [])).toThrow(/18 digits/);
});

test("users' text stays text in XML and in a spreadsheet", async () => {
  const unit = fc.constantFrom(...'=+-@"\',; <>&ü', ']]>', '</Nm>', 'SUM(A1)');
  const property = fc.asyncProperty(fc.string({ unit, minLength: 1 }), async (name) => {
    expect(textsOf(await text(writeCamt053(header, statement, paying(name))), 'Nm')).toEqual([
      'Holder',
      'Holder',
      name,
    ]);

    const csv = await text(writeStatementCsv(statement, paying(name)));
    const [, entry] = parse(csv, { bom: true, columns: true });
    expect(entry.amount).toBe('-5.00');
    expect(entry.counterpartyName.replaceAll("'", '')).toBe(name.replaceAll("'", ''));
    expect(entry.counterpartyName).not.toMatch(/(^|;) *[=+\-@]/);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
