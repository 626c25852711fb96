import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { writeCamt053, type StatementEntry } from '@countersign/iso20022';
import { formatMoney } from '@countersign/money';
import { AWKWARD_TEXT, validated } from '../corpus/schemas.js';
import { failed, type Result } from './result.js';

type Movement = Pick<StatementEntry, 'kind'> & Partial<StatementEntry> & { minor: bigint };

const IBAN = 'DE89370400440532013000';
const TIME = '2027-01-31T00:00:00.000+01:00';
const US = { name: 'Holder', account: IBAN };
const THEM = { name: AWKWARD_TEXT, account: 'A'.repeat(34), agent: '021000021' };
const PAID = { kind: 'payment', debtor: US, creditor: THEM } as const;

const EVERY_KIND: Movement[] = [
  { kind: 'deposit', minor: 1_000n },
  { ...PAID, minor: -2_501n, endToEndId: AWKWARD_TEXT, remittance: AWKWARD_TEXT.repeat(200) },
  { ...PAID, minor: -1n, ultimateDebtor: THEM, ultimateCreditor: THEM, correlationId: 'c'.repeat(128) },
  { ...PAID, minor: 1n, isReversal: true },
  { ...PAID, kind: 'return', minor: 7n, returnReason: 'AC04' },
  { kind: 'payment', minor: 30n, debtor: THEM, creditor: { ...US, agent: 'BANKDEFFXXX' } },
  { kind: 'other', minor: -5n },
];

/** Each statement must meet the schema, and its opening balance plus its entries must be its closing balance. */
export function checkCamt053(corpus: string): Promise<Result[]> {
  return Promise.all([
    check(corpus, 'no entries', { id: 'LOAN-FUNDING', currency: 'EUR' }, []),
    ...['EUR', 'JPY', 'KWD'].map((currency) =>
      check(corpus, `every kind of entry in ${currency}`, { id: IBAN, currency }, EVERY_KIND),
    ),
    check(corpus, 'an amount of 18 digits', { id: IBAN, currency: 'EUR' }, [
      { ...PAID, minor: 1n - 10n ** 18n },
    ]),
  ]);
}

async function check(
  corpus: string,
  subject: string,
  account: { id: string; currency: string },
  movements: Movement[],
): Promise<Result> {
  const name = `camt.053 with ${subject}`;
  const money = (minor: bigint) => formatMoney({ minor, currency: account.currency });
  const total = (some: Movement[]) => some.reduce((sum, { minor }) => sum + minor, 0n);
  const opening = 100n;
  try {
    const entries = movements.map(({ minor, ...movement }, index) => ({
      id: String(index),
      correlationId: `c${index}`,
      isReversal: false,
      bookedAt: TIME,
      amount: money(minor),
      balance: money(opening + total(movements.slice(0, index + 1))),
      ...movement,
    }));
    const statement = {
      id: 'S1',
      account: { ...account, name: AWKWARD_TEXT },
      from: TIME,
      to: TIME,
      openingBalance: money(opening),
      credits: money(total(movements.filter(({ minor }) => minor > 0n))),
      debits: money(-total(movements.filter(({ minor }) => minor < 0n))),
      closingBalance: money(opening + total(movements)),
    };
    const xml = await text(
      writeCamt053({ id: 'M1', createdAt: new Date(), bankBic: 'BANKDEFF' }, statement, [entries]),
    );
    return validated(corpus, 'camt.053.001.08', xml, (values) => {
      const signed = (element: string) => {
        const signs = values(`${element}/CdtDbtInd`);
        return values(`${element}/Amt`).map(
          (value, index) => BigInt(value.replace('.', '')) * (signs[index] === 'DBIT' ? -1n : 1n),
        );
      };
      assert.deepEqual(
        signed('Ntry'),
        movements.map(({ minor }) => minor),
      );
      assert.deepEqual(signed('Bal'), [opening, signed('Ntry').reduce((a, b) => a + b, opening)]);
      assert.deepEqual(values('Ownr/Nm'), [AWKWARD_TEXT]);
      return { name, passed: true, detail: 'valid, and adds up' };
    });
  } catch (error) {
    return failed(name, error);
  }
}
