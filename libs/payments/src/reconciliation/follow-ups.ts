import type { Queryable } from '@countersign/database';
import { internalAccount, sameAmount } from '@countersign/money';
import type { Run } from '@countersign/saga-host';
import { paymentAndFollowUps, type PaymentAndFollowUps } from '../follow-ups/follow-up-store.js';
import { RETURN, stands, type FollowUp } from '../follow-ups/follow-up.js';
import type { Finding } from './ended-run.js';

/** A return or a release that has moved money moved its own payment's, from where that lay, and no other did. */
export async function checkFollowUp(db: Queryable, run: Run<FollowUp>): Promise<Finding[]> {
  if (!stands(run)) return [];
  const found = await paymentAndFollowUps(db, run.input.payment);
  const flaws = found ? [...flawsOf(run, found)] : ['there is no such payment'];
  return flaws.map((flaw) => ['follow-up', `It is a ${run.saga} of ${run.input.payment}, but ${flaw}.`]);
}

function* flawsOf(
  { saga, input }: Run<FollowUp>,
  { payment, followUps }: PaymentAndFollowUps,
): Generator<string> {
  const { debtorAccount, creditAccount, amount } = payment.input;
  const isReturn = saga === RETURN;
  if (isReturn && payment.status !== 'settled') yield `that is ${payment.status}`;
  if (!isReturn && ![payment, ...followUps].some(({ status }) => status === 'blocked'))
    yield 'that was never blocked';

  const from = isReturn ? creditAccount : internalAccount('blocked-funds', amount.currency);
  const to = input.to === 'creditor' ? creditAccount : debtorAccount;
  if (!sameAmount(input.amount, amount) || input.debtorAccount !== from || input.creditAccount !== to)
    yield "its amount or its accounts are not that payment's";
  if (followUps.filter((other) => other.saga === saga && stands(other)).length > 1)
    yield 'it is not the only one';
}
