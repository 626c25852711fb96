import { Roles, hasRole, type Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { accountId, currencyCode, parseInternalAccount } from '@countersign/money';
import { Refusal, correlationId, parseOrRefuse, plainText } from '@countersign/runtime';
import type { Sagas } from '@countersign/saga-host';
import { z } from 'zod';
import type { Movement } from '../orders/payment-order.js';
import { amount } from '../orders/payment-request.js';
import { DEPOSIT } from './deposit-saga.js';
import type { FindAccount } from './find-account.js';

export type AccountView = payments.Account;

const debitableBy = z.array(plainText(255)).max(1_000);

const newAccount = z.strictObject({
  id: accountId,
  name: plainText(140),
  currency: currencyCode,
  debitableBy: debitableBy.default([]),
});
const accountChange = z.strictObject({ debitableBy });
const newDeposit = z.strictObject({ correlationId, amount });

/** Longer than a step takes to fail, so that a deposit has ended one way or the other. */
const DEPOSIT_WAIT_MS = 30_000;

/** What operators do with accounts, and what their holders may see. Each method takes the request as it was sent. */
export class Accounts {
  constructor(
    private readonly domains: Domains,
    private readonly findAccount: FindAccount,
    private readonly sagas: Sagas,
  ) {}

  /** Safe to repeat. */
  async open(caller: Caller, sent: unknown): Promise<AccountView> {
    const account = parseOrRefuse(newAccount, sent);
    const { outcomes } = await this.domains.positionKeeping.initiateFinancialPositionLog({
      accounts: [account],
    });
    if (outcomes[0]?.refusal)
      throw Refusal.ofField('conflict', 'id', 'belongs to an account that was opened otherwise');
    return this.read(caller, account.id);
  }

  async change(id: string, sent: unknown): Promise<AccountView> {
    const change = { ...parseOrRefuse(accountChange, sent), accountId: customersId(id) };
    return (await this.domains.positionKeeping.updateFinancialPositionLog(change)).account ?? notFound();
  }

  async read(caller: Caller, id: string): Promise<AccountView> {
    const account = await this.findAccount(parseInternalAccount(id) ? id : customersId(id));
    const readsAll = hasRole(caller, Roles.operators, Roles.auditors, Roles.compliance);
    return account && (readsAll || account.debitableBy.includes(caller.subject)) ? account : notFound();
  }

  /** Answers only once the money is in the position and the ledger. Safe to repeat. */
  async deposit(caller: Caller, id: string, sent: unknown): Promise<payments.DepositResponse> {
    const { correlationId, amount } = parseOrRefuse(newDeposit, sent);
    const request = { accountId: customersId(id), amount };
    const { run, replayed } = await this.sagas.start(
      DEPOSIT,
      caller,
      { correlationId },
      request,
      DEPOSIT_WAIT_MS,
    );
    if (!run.endedAt)
      throw new Refusal(
        'unavailable',
        'The deposit is stored, but not yet booked. Send it again to follow it.',
      );
    if (run.status !== 'settled') {
      throw new Refusal(
        'conflict',
        `The deposit was ${run.status} (${run.reason ?? ''}). Send it under a new correlationId.`,
      );
    }
    const { creditAccount } = run.input as Movement;
    return {
      correlationId,
      status: run.status,
      replayed: replayed || undefined,
      accountId: creditAccount,
      amount,
    };
  }
}

function customersId(id: string): string {
  return parseOrRefuse(z.object({ id: accountId }), { id }).id;
}

function notFound(): never {
  throw new Refusal('not-found', 'There is no account with that id, or it is not yours to see.');
}
