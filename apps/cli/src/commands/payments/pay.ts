import { ApiError, type CountersignClient, type Payment } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { describePayment, temporalWebLink } from '../../output/payment-text.js';
import { printResult } from '../../output/print.js';
import { requireSystem } from '../../system/system.js';
import { sendOnce } from './send-once.js';

interface PayOptions extends UserOptions {
  from: string;
  to: string;
  name: string;
  amount: string;
  currency?: string;
  agent?: string;
  remittance?: string;
  endToEndId?: string;
  deadlineMs?: number;
  id?: string;
}

const NOT_PAID: Payment['status'][] = ['rejected', 'cancelled', 'blocked'];

export default async function pay(options: PayOptions): Promise<void> {
  const system = await requireSystem(options);
  const client = system.client(options.as);
  const currency = options.currency ?? (await currencyOf(client, options.from));
  const payment = await sendOnce('payment', options.id, (correlationId) =>
    client.pay({
      correlationId,
      debtorAccount: options.from,
      creditorAccount: options.to,
      creditorName: options.name,
      creditorAgent: options.agent,
      amount: { value: options.amount, currency },
      remittance: options.remittance,
      endToEndId: options.endToEndId,
      deadlineMs: options.deadlineMs,
    }),
  );
  printResult(options, payment, `${describePayment(payment)}\n${temporalWebLink(system.urls, payment)}`);
  if (NOT_PAID.includes(payment.status)) process.exitCode = 1;
}

async function currencyOf(client: CountersignClient, account: string): Promise<string> {
  try {
    return (await client.getAccount(account)).currency;
  } catch (cause) {
    throw cause instanceof ApiError ? new Error(`--from ${account}: ${cause.message}`, { cause }) : cause;
  }
}
