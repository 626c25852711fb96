import type { Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { accountChange, accountControl, accountStatus, newAccount } from '@countersign/domain-kit';
import { accountId, formatMoney, parseInternalAccount } from '@countersign/money';
import { Refusal, correlationId, parseOrRefuse } from '@countersign/runtime';
import type { Sagas } from '@countersign/saga-host';
import { z } from 'zod';
import type { Movement } from '../orders/payment-order.js';
import { amount } from '../orders/payment-request.js';
import { REASONS } from '../reasons.js';
import { isStaff } from '../staff.js';
import { DEPOSIT } from './deposit-saga.js';
import type { FindAccount } from './find-account.js';
import { paging } from './paging.js';

export type AccountView = payments.Account;

export const accountsQuery = z.strictObject({ status: accountStatus.optional(), ...paging(200) });
export const changesQuery = z.strictObject(paging(200));
export const newDeposit = z.strictObject({ correlationId, amount });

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
    const { overdraftLimit, ...account } = parseOrRefuse(newAccount, sent);
    const { outcomes } = await this.domains.positionKeeping.initiateFinancialPositionLog({
      accounts: [{ ...account, overdraftLimit: overdraftLimit && formatMoney(overdraftLimit) }],
      actor: caller.subject,
    });
    if (outcomes[0]?.refusal)
      throw Refusal.ofField('conflict', 'id', 'belongs to an account that was opened otherwise');
    return this.read(caller, account.id);
  }

  async change(caller: Caller, id: string, sent: unknown): Promise<AccountView> {
    const { debitableBy, overdraftLimit } = parseOrRefuse(accountChange, sent);
    const { account } = await this.domains.positionKeeping.updateFinancialPositionLog({
      accountId: customersId(id),
      actor: caller.subject,
      debitableBy: debitableBy && { subjects: debitableBy },
      overdraftLimit: overdraftLimit && formatMoney(overdraftLimit),
    });
    return account ?? notFound();
  }

  /** Freezes, unfreezes, closes or reopens it. Safe to repeat. */
  async control(caller: Caller, id: string, sent: unknown): Promise<AccountView> {
    const { account } = await this.domains.positionKeeping.controlFinancialPositionLog({
      ...parseOrRefuse(accountControl, sent),
      accountId: customersId(id),
      actor: caller.subject,
    });
    return account ?? notFound();
  }

  async read(caller: Caller, id: string): Promise<AccountView> {
    const account = await this.findAccount(parseInternalAccount(id) ? id : customersId(id));
    return account && (isStaff(caller) || account.debitableBy.includes(caller.subject))
      ? account
      : notFound();
  }

  async list(caller: Caller, sent: unknown): Promise<payments.ListAccountsResponse> {
    const { accounts, next } = await this.domains.positionKeeping.retrieveAccounts({
      ...parseOrRefuse(accountsQuery, sent),
      debitableBy: isStaff(caller) ? undefined : caller.subject,
    });
    return { items: accounts, next: next || undefined };
  }

  /** For the bank's staff: the reason for a freeze is not the holder's to know. */
  async changes(caller: Caller, id: string, sent: unknown): Promise<payments.ListAccountChangesResponse> {
    const query = parseOrRefuse(changesQuery, sent);
    const { id: accountId } = await this.read(caller, id);
    const { changes, next } = await this.domains.positionKeeping.retrieveAccountChanges({
      ...query,
      accountId,
    });
    return { items: changes, next: next || undefined };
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
      const reason = run.reason ?? '';
      throw new Refusal(
        'conflict',
        `The deposit was ${run.status} (${reason}), and its correlationId is used up. ${REASONS[reason] ?? ''}`.trim(),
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
