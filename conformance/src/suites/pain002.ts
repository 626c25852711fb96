import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writeStatusReport, type ReportedPayment, type StatusReport } from '@countersign/iso20022';
import { REASONS } from '@countersign/payments';
import type { ReadFile } from '../corpus/payment-files.js';
import { AWKWARD_TEXT, validated } from '../corpus/schemas.js';
import { failed, type Result } from './result.js';

type Case = Pick<StatusReport, 'original' | 'faults'> & { name: string; payments: ReportedPayment[] };

const WITHOUT_A_REASON = ['scheduled', 'processing', 'in_review', 'settled', 'cancelled', 'blocked'] as const;

const EVERY_STATUS: Case = {
  name: 'every status and reason',
  original: { transactions: WITHOUT_A_REASON.length + Object.keys(REASONS).length },
  payments: [
    ...WITHOUT_A_REASON.map((status) => ({ status })),
    ...Object.keys(REASONS).map((reasonCode) => ({
      status: 'rejected' as const,
      reasonCode,
      message: AWKWARD_TEXT.repeat(20),
    })),
  ].map((payment, index) => ({
    ...payment,
    position: index + 1,
    endToEndId: AWKWARD_TEXT,
    correlationId: 'c'.repeat(30 + index),
    amount: { value: '9'.repeat(12 + index), currency: 'JPY' },
  })),
};

/** Each report must meet the schema, give each payment a status, and use only ISO's codes. */
export function checkPain002(corpus: string, files: ReadFile[]): Promise<Result[]> {
  const cases = files.map(({ name, summary, faults, entries }): Case => {
    const payments = entries.map(({ payment, problem, ...references }) => ({
      ...references,
      ...problem,
      status: problem ? ('rejected' as const) : ('settled' as const),
      amount: payment?.amount,
    }));
    return { name, original: summary, faults, payments };
  });
  return Promise.all([...cases, EVERY_STATUS].map((each) => check(corpus, each)));
}

async function check(corpus: string, { name: subject, payments, ...report }: Case): Promise<Result> {
  const name = `pain.002 of ${subject}`;
  try {
    const counts: StatusReport['counts'] = {};
    for (const { status } of payments) counts[status] = (counts[status] ?? 0) + 1;
    const header = { id: randomUUID(), createdAt: new Date(), bankBic: 'BANKDEFF' };
    const xml = await text(writeStatusReport({ ...header, ...report, counts }, [payments]));
    return validated(corpus, 'pain.002.001.10', xml, (values) => {
      assert.equal(values('TxSts').length, report.faults?.length ? 0 : payments.length);
      assertCodes(corpus, 'payment_group_status', values('GrpSts'));
      assertCodes(corpus, 'payment_transaction_status', [...values('TxSts'), ...values('DtldSts')]);
      assertCodes(corpus, 'status_reason', values('Rsn/Cd'));
      return { name, passed: true, detail: `valid, ${values('GrpSts').join()}` };
    });
  } catch (error) {
    return failed(name, error);
  }
}

function assertCodes(corpus: string, set: string, used: string[]): void {
  const file = join(corpus, 'iso20022', `external_${set}_code.json`);
  const { codes } = JSON.parse(readFileSync(file, 'utf8')) as { codes: Record<string, string> };
  const unknown = used.filter((code) => !(code in codes));
  assert(unknown.length === 0, `ISO's ${set} codes do not include ${unknown.join(', ')}.`);
}
