import type { Payment, PaymentSearch } from '@countersign/client';
import type { CommonOptions } from '../../options.js';
import { describeAmount } from '../../output/payment-text.js';
import { printResult, table } from '../../output/print.js';
import { requireSystem } from '../../system/system.js';

type Options = CommonOptions & Omit<PaymentSearch, 'correlationId'> & { id?: string; as: string };

const HEADINGS = ['Accepted', 'CorrelationID', 'Status', 'Amount', 'From', 'To'];

export default async function search(options: Options): Promise<void> {
  const { data, json, named, as, id, ...filters } = options;
  const page = await (
    await requireSystem(options)
  )
    .client(as)
    .searchPayments({ ...filters, correlationId: id });
  const more = page.next ? `\n\nFor older ones, add --after ${page.next}` : '';
  const found = page.items.length > 0 ? table([HEADINGS, ...page.items.map(row)]) : 'No payment matches.';
  printResult(options, page, found + more);
}

function row(payment: Payment): string[] {
  const notes = [
    payment.reason,
    payment.return && `return ${payment.return.status}`,
    payment.release && `release ${payment.release.status}`,
  ].filter(Boolean);
  return [
    `${payment.createdAt.slice(0, 19)}Z`,
    payment.correlationId,
    notes.length > 0 ? `${payment.status} (${notes.join(', ')})` : payment.status,
    describeAmount(payment.amount),
    payment.debtorAccount,
    payment.creditorName,
  ];
}
