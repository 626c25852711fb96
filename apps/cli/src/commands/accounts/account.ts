import { randomUUID } from 'node:crypto';
import type { Account, AccountControl, AccountStatus, AccountTerms } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { describeAmount } from '../../output/payment-text.js';
import { printProgress, printResult, table } from '../../output/print.js';
import { allPages } from '../../system/all-pages.js';
import { clientOf } from '../../system/system.js';

type Terms = { overdraft?: string; debitableBy?: string[] };

export async function list(options: UserOptions & { status?: AccountStatus }): Promise<void> {
  const client = await clientOf(options);
  const accounts = await allPages((after) =>
    client.accounts.list({ status: options.status, after, limit: 200 }),
  );
  const rows = accounts.map((account) => [
    account.id,
    statusOf(account),
    describeAmount(account.booked),
    describeAmount(account.available),
    account.name,
  ]);
  const heading = ['Account', 'Status', 'Booked', 'Available', 'Holder'];
  printResult(options, accounts, rows.length > 0 ? table([heading, ...rows]) : 'There is no such account.');
}

export async function show(options: UserOptions, id: string): Promise<void> {
  print(options, await (await clientOf(options)).getAccount(id));
}

export async function open(
  options: UserOptions & Terms & { name: string; currency: string },
  id: string,
): Promise<void> {
  const { name, currency } = options;
  print(
    options,
    await (await clientOf(options)).openAccount({ id, name, currency, ...termsOf(options, currency) }),
  );
}

export async function set(options: UserOptions & Terms, id: string): Promise<void> {
  if (options.overdraft === undefined && !options.debitableBy)
    throw new Error('Give --overdraft or --debitable-by.');
  const client = await clientOf(options);
  const { currency } = await client.getAccount(id);
  print(options, await client.updateAccount(id, termsOf(options, currency)));
}

export async function deposit(
  options: UserOptions & { amount: string; id?: string },
  accountId: string,
): Promise<void> {
  const client = await clientOf(options);
  const { currency } = await client.getAccount(accountId);
  const correlationId = options.id ?? randomUUID();
  if (options.id === undefined) printProgress(`To repeat this deposit safely, add --id ${correlationId}`);
  const made = await client.deposit(accountId, {
    correlationId,
    amount: { value: options.amount, currency },
  });
  printResult(
    options,
    made,
    `${describeAmount(made.amount)} ${made.replayed ? 'had already been' : 'was'} deposited.`,
  );
}

export const freeze = control('freeze');
export const unfreeze = control('unfreeze');
export const close = control('close');
export const reopen = control('reopen');

function control(action: AccountControl['action']) {
  return async (
    options: UserOptions & { reason: string; allowCredits?: boolean },
    id: string,
  ): Promise<void> => {
    const { reason, allowCredits } = options;
    print(options, await (await clientOf(options)).accounts.control(id, { action, reason, allowCredits }));
  };
}

export async function changes(options: UserOptions, id: string): Promise<void> {
  const client = await clientOf(options);
  const found = await allPages((after) => client.accounts.changes(id, { after, limit: 200 }));
  const rows = found.map((change) => [
    change.at,
    change.actor ?? '',
    change.action,
    statusOf(change),
    describeAmount(change.overdraftLimit),
    payersOf(change),
    change.reason ?? '',
  ]);
  printResult(
    options,
    found,
    table([['Time', 'By', 'Action', 'Status', 'Overdraft', 'Payers', 'Reason'], ...rows]),
  );
}

export async function balance(options: UserOptions & { asOf?: string }, id: string): Promise<void> {
  const found = await (await clientOf(options)).accounts.balance(id, { asOf: options.asOf });
  printResult(
    options,
    found,
    `${describeAmount(found.account.balance)}, from the entries before ${found.asOf}`,
  );
}

function termsOf({ overdraft, debitableBy }: Terms, currency: string): Partial<AccountTerms> {
  return {
    debitableBy,
    overdraftLimit: overdraft === undefined ? undefined : { value: overdraft, currency },
  };
}

function print(options: UserOptions, account: Account): void {
  const rows = [
    ['Account', account.id],
    ['Holder', account.name],
    ['Status', statusOf(account)],
    ['Booked', describeAmount(account.booked)],
    ['Reserved', describeAmount(account.reserved)],
    ['Overdraft', describeAmount(account.overdraftLimit)],
    ['Available', describeAmount(account.available)],
    ['Payers', payersOf(account)],
  ];
  printResult(options, account, table(rows));
}

function statusOf({ status, allowCredits }: AccountTerms): string {
  return allowCredits ? 'frozen, takes credits' : status;
}

function payersOf({ debitableBy }: AccountTerms): string {
  return debitableBy.join(', ') || 'nobody';
}
