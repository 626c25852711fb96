import { randomUUID } from 'node:crypto';
import { ApiError, type CountersignClient, type Payment } from '@countersign/client';
import { printProgress, printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';
import { describePayment, temporalWebLink } from '../../output/payment-text.js';

interface PayOptions extends CommonOptions {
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
  as: string;
}

const NOT_PAID: Payment['status'][] = ['rejected', 'cancelled', 'blocked'];

export default async function pay(options: PayOptions): Promise<void> {
  const stack = await requireStack(options);
  const client = stack.client(options.as);
  const correlationId = options.id ?? randomUUID();
  const currency = options.currency ?? (await currencyOf(client, options.from));
  let payment: Payment;
  try {
    payment = await client.pay({
      correlationId,
      debtorAccount: options.from,
      creditorAccount: options.to,
      creditorName: options.name,
      creditorAgent: options.agent,
      amount: { value: options.amount, currency },
      remittance: options.remittance,
      endToEndId: options.endToEndId,
      deadlineMs: options.deadlineMs,
    });
  } catch (error) {
    const refused = error instanceof ApiError && error.status < 500;
    if (!refused)
      printProgress(`The payment may have been taken. To repeat it safely, add --id ${correlationId}`);
    throw error;
  }
  printResult(options, payment, `${describePayment(payment)}\n${temporalWebLink(stack.urls, payment)}`);
  if (NOT_PAID.includes(payment.status)) process.exitCode = 1;
}

async function currencyOf(client: CountersignClient, account: string): Promise<string> {
  try {
    return (await client.getAccount(account)).currency;
  } catch (cause) {
    throw cause instanceof ApiError ? new Error(`--from ${account}: ${cause.message}`, { cause }) : cause;
  }
}
