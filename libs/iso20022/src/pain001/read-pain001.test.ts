import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readPaymentFile } from '../index.js';
import { CREDITOR, DEBTOR, read } from '../testing/read.js';

const transfer = ({ amount = '12.50', name = 'Müller &amp; Söhne', iban = CREDITOR, more = '' } = {}) => `
<CdtTrfTxInf><PmtId><EndToEndId>E1</EndToEndId></PmtId><Amt><InstdAmt Ccy="EUR">${amount}</InstdAmt></Amt>
<Cdtr><Nm>${name}</Nm></Cdtr><CdtrAcct><Id><IBAN>${iban}</IBAN></Id></CdtrAcct>${more}</CdtTrfTxInf>`;

const message = (
  transfers = [transfer()],
  { totals = `<NbOfTxs>${transfers.length}</NbOfTxs>`, block = '' } = {},
) =>
  `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.03"><CstmrCdtTrfInitn>
<GrpHdr><MsgId>M1</MsgId>${totals}</GrpHdr>
<PmtInf><PmtInfId>B1</PmtInfId><PmtMtd>TRF</PmtMtd>${block}<ReqdExctnDt>2027-01-31</ReqdExctnDt>
<DbtrAcct><Id><IBAN>${DEBTOR}</IBAN></Id></DbtrAcct>${transfers.join('')}
</PmtInf></CstmrCdtTrfInitn></Document>`;

const declared = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>${message()}`;

test.each([
  ['version 03', message()],
  ['a date of version 09', message().replace('2027-01-31', '<Dt>2027-01-31</Dt>')],
  ['a time of version 09', message().replace('2027-01-31', '<DtTm>2027-01-31T23:30:00-05:00</DtTm>')],
  [
    'prefixes',
    message()
      .replace(/<(\/?)/g, '<$1p:')
      .replace('xmlns', 'xmlns:p'),
  ],
  ['an envelope', `<Envelope><AppHdr><Fr>Us</Fr></AppHdr>${message()}</Envelope>`],
  ['CDATA', message([transfer({ name: '<![CDATA[Müller & Söhne]]>' })])],
  ['layout in values', message([transfer({ amount: '\n 12.500 ', iban: 'nl91 abna 0417 1643 00' })])],
  ['a byte-order mark', `\uFEFF${declared('UTF-8')}`],
  ['UTF-16', Buffer.from(`\uFEFF${declared('UTF-16')}`, 'utf16le')],
  ['ISO 8859-1', Buffer.from(declared('ISO-8859-1'), 'latin1')],
  ['UTF-8 that calls itself UTF-16', declared('utf-16')],
])('it reads the same payment with %s', async (_, content) => {
  expect(await read(content, 7)).toMatchObject({
    faults: [],
    summary: {
      messageId: 'M1',
      messageName: 'pain.001.001.03',
      sumsByCurrency: { EUR: expect.stringMatching(/^12\.500?$/) },
    },
    entries: [
      {
        paymentInformationId: 'B1',
        executionDate: '2027-01-31',
        payment: {
          debtorAccount: DEBTOR,
          creditorAccount: CREDITOR,
          creditorName: 'Müller & Söhne',
          amount: { value: '12.50', currency: 'EUR' },
          endToEndId: 'E1',
        },
      },
    ],
  });
});

test('every name and text of a payment is kept, so that it can be screened', async () => {
  const more = `<UltmtCdtr><Nm>Last Receiver</Nm><PstlAdr><TwnNm>Bern</TwnNm><Ctry>CH</Ctry></PstlAdr></UltmtCdtr>
    <IntrmyAgt1><FinInstnId><Nm>Middle Bank</Nm></FinInstnId></IntrmyAgt1>
    <RmtInf><Ustrd>One</Ustrd><Ustrd>Two</Ustrd><Strd><CdtrRefInf><Ref>RF18</Ref></CdtrRefInf></Strd></RmtInf>`;
  const block = '<UltmtDbtr><Nm>First Payer</Nm></UltmtDbtr>';
  expect((await read(message([transfer({ more })], { block }))).entries[0].payment).toMatchObject({
    ultimateDebtor: { name: 'First Payer' },
    ultimateCreditor: { name: 'Last Receiver', address: 'Bern, CH' },
    otherText: 'Middle Bank',
    remittance: 'One Two RF18',
  });
});

test.each([
  [{ iban: 'NL92ABNA0417164300' }, 'AC03', 'not a valid IBAN'],
  [{ amount: '0' }, 'AM12', 'amount'],
  [{ amount: '1.005' }, 'AM12', '1.005'],
  [{ amount: '1,50' }, 'AM12', '"1,50"'],
  [{ name: ' ' }, 'BE22', 'creditorName'],
  [{ more: '<Cdtr><Nm>Another</Nm></Cdtr>' }, 'CH17', 'twice'],
])('a payment with %j is rejected alone', async (fault, reasonCode, cause) => {
  const { entries, faults } = await read(message([transfer(), transfer(fault), transfer()]));
  expect(faults).toEqual([]);
  expect(entries.map(({ problem }) => problem)).toEqual([
    undefined,
    { reasonCode, message: expect.stringContaining(cause) },
    undefined,
  ]);
});

test.each([
  ['a wrong count', message(undefined, { totals: '<NbOfTxs>2</NbOfTxs>' }), 'AM19', /is 2, .* is 1/],
  [
    'a wrong sum',
    message(undefined, { totals: '<NbOfTxs>1</NbOfTxs><CtrlSum>12.51</CtrlSum>' }),
    'AM16',
    /12\.51.*12\.50/,
  ],
  ["a block's wrong sum", message(undefined, { block: '<CtrlSum>1</CtrlSum>' }), 'AM17', /line 3.*12\.50/],
  ['no end', message().slice(0, -40), 'FF01', /cut off/],
  ['entities', `<!DOCTYPE d [<!ENTITY a "b">]>${message()}`, 'FF01', /DOCTYPE/],
  ['another message', '<Document><CstmrDrctDbtInitn/></Document>', 'FF01', /CstmrDrctDbtInitn/],
  ['deep nesting', '<a>'.repeat(100), 'FF01', /64 deep/],
  ['an endless text', message([transfer({ name: 'x'.repeat(1e6) })]), 'FF01', /longer than/],
  ['bytes that are not as declared', Buffer.from(declared('UTF-8'), 'latin1'), 'FF01', /Line 6 .*UTF-8/],
  ['nothing', '', 'FF01', /empty/],
  ['a ZIP signature', 'PK\x03\x04\0\0', 'FF01', /ZIP/],
])('a file with %s is refused', async (_, content, reasonCode, cause) => {
  expect((await read(content)).faults).toEqual([{ reasonCode, message: expect.stringMatching(cause) }]);
});

test('the sum is exact, however the bytes arrive', async () => {
  const euros = (cents) => `${cents / 100n}.${String(cents % 100n).padStart(2, '0')}`;
  const amounts = fc.array(fc.bigInt(1n, 10n ** 17n), { minLength: 1, maxLength: 20 });
  const property = fc.asyncProperty(amounts, fc.integer({ min: 1, max: 999 }), async (cents, size) => {
    const sum = euros(cents.reduce((a, b) => a + b));
    const totals = `<NbOfTxs>${cents.length}</NbOfTxs><CtrlSum>${sum}</CtrlSum>`;
    const transfers = cents.map((each) => transfer({ amount: euros(each) }));
    const { entries, summary, faults } = await read(message(transfers, { totals }), size);
    expect([faults, summary.sumsByCurrency]).toEqual([[], { EUR: sum }]);
    expect(entries.map(({ payment }) => payment.amount.value)).toEqual(cents.map(euros));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('it gives payments before the file has ended, and reads only a little ahead', async () => {
  let sent = 0;
  function* endless() {
    yield Buffer.from(message().split('</PmtInf>')[0]);
    for (; sent < 100_000; sent++) yield Buffer.from(transfer());
  }
  let received = 0;
  for await (const entries of readPaymentFile(endless())) if ((received += entries.length) > 2_000) break;
  expect(sent).toBeLessThan(received + 2_000);
});
