import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { CREDITOR, DEBTOR, read } from '../testing/read.js';

const HEADER = 'debtorAccount,creditorAccount,creditorName,amount,currency,executionDate';
const row = ({ name = 'Müller', amount = '1234.50', currency = 'EUR', date = '2027-01-31' } = {}) =>
  [DEBTOR, CREDITOR, name, amount, currency, date].join(',');
const CLEAN = `${HEADER}\n${row()}\n`;
const withCells = async (cells) => (await read(`${HEADER}\n${row(cells)}\n`)).entries[0];

test.each([
  ['nothing amiss', CLEAN],
  ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replace('1234.50', '1.234,50')],
  ['tabs, in UTF-16', Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
  ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['other titles', CLEAN.replace(HEADER, 'DEBTOR ACCOUNT,IBAN,Beneficiary,Amount,ccy,execution_date')],
  ['spaces in an IBAN', CLEAN.replace(CREDITOR, 'nl91 abna 0417 1643 00').replace('EUR', 'eur')],
  ['a title and blank rows', `Payroll, January\n\n${HEADER}\n,,,,,\n${row()}\n\n`],
  ['a total', `${CLEAN}Total,,,1234.50,EUR,\n`],
  ["Excel's separator line", `sep=;\n${CLEAN.replaceAll(',', ';')}`],
])('it reads the same payment with %s', async (_, content) => {
  const amount = { value: '1234.50', currency: 'EUR' };
  const payment = { debtorAccount: DEBTOR, creditorAccount: CREDITOR, creditorName: 'Müller', amount };
  expect(await read(content, 5)).toMatchObject({
    faults: [],
    entries: [{ executionDate: '2027-01-31', payment }],
  });
});

test.each([
  ['31.01.2027', '2027-01-31'],
  ['01.02.2027', '2027-02-01'],
  ['1/31/2027', '2027-01-31'],
  ['31-Jan-2027', '2027-01-31'],
  ['2027-01-31 00:00:00', '2027-01-31'],
])('the date %s is %s', async (date, meant) => {
  expect((await withCells({ date })).executionDate).toBe(meant);
});

test.each([
  [{ amount: '1.234' }, 'AM12', /"1.234" is ambiguous/],
  [{ amount: '"1,234"' }, 'AM12', /"1,234" is ambiguous/],
  [{ amount: '12,50' }, 'FF01', /7 cells, but the header has 6/],
  [{ amount: '1.2E+3' }, 'AM12', /not a number/],
  [{ amount: 'NaN' }, 'AM12', /not a number/],
  [{ amount: '-5.00' }, 'AM12', /-5.00/],
  [{ amount: '$5.00' }, 'AM12', /not in the row's currency/],
  [{ currency: 'EUX' }, 'AM11', /currency/],
  [{ date: '01/02/2027' }, 'DT01', /2027-02-01 or 2027-01-02/],
  [{ date: '31.01.27' }, 'DT01', /four digits/],
])('%j is rejected with its row and the cause', async (cells, reasonCode, cause) => {
  expect(await withCells(cells)).toMatchObject({
    where: 'row 2',
    problem: { reasonCode, message: expect.stringMatching(cause) },
  });
});

test.each([
  ['a wrong total', `${CLEAN}Total,,,1234.51,EUR,\n`, /row 3 is 1234.51.*1234.50/],
  ['a missing column', CLEAN.replace('amount', 'size'), /lacks amount/],
  ['a misspelt date column', CLEAN.replace('executionDate', 'exeuctionDate'), /Name it executionDate/],
  ['an open quote', `${CLEAN}${row({ name: '"Open' })}`, /Row 3 opens a quote/],
  ['no payments', HEADER, /no payments/],
  ['an unnamed code page', Buffer.from(CLEAN, 'latin1'), /Line 2 .*CSV UTF-8/],
])('a file with %s is refused', async (_, content, cause) => {
  expect((await read(content)).faults).toMatchObject([{ message: expect.stringMatching(cause) }]);
});

test('an amount is read as any of these places writes it', async () => {
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN');
  const property = fc.asyncProperty(fc.bigInt(1n, 10n ** 15n), locale, async (cents, place) => {
    const value = `${cents / 100n}.${String(cents % 100n).padStart(2, '0')}`;
    const shown = new Intl.NumberFormat(place, { minimumFractionDigits: 2 }).format(value);
    expect((await withCells({ amount: `"${shown}"` })).payment?.amount.value).toBe(value);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
