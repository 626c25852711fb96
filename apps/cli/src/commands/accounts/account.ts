import { randomUUID } from 'node:crypto';
import type {
  Account,
  AccountControl,
  AccountStatus,
  AccountTerms,
  Amount,
  CountersignClient,
} from '@countersign/client';
import { allPages } from '../../system/all-pages.js';
import { printProgress, printResult, table, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';

type Options = CommonOptions & { as: string };
type Terms = { overdraft?: string; debitableBy?: string[] };

export async function list(options: Options & { status?: AccountStatus }): Promise<void> {
  const client = await clientOf(options);
  const accounts = await allPages((after) =>
    client.accounts.list({ status: options.status, after, limit: 200 }),
  );
  const rows = accounts.map((account) => [
    account.id,
    statusOf(account),
    textOf(account.booked),
    textOf(account.available),
    account.name,
  ]);
  const heading = ['Account', 'Status', 'Booked', 'Available', 'Holder'];
  printResult(options, accounts, rows.length > 0 ? table([heading, ...rows]) : 'There is no such account.');
}

export async function show(options: Options, id: string): Promise<void> {
  print(options, await (await clientOf(options)).getAccount(id));
}

export async function open(
  options: Options & Terms & { name: string; currency: string },
  id: string,
): Promise<void> {
  const { name, currency } = options;
  print(
    options,
    await (await clientOf(options)).openAccount({ id, name, currency, ...termsOf(options, currency) }),
  );
}

export async function set(options: Options & Terms, id: string): Promise<void> {
  if (options.overdraft === undefined && !options.debitableBy)
    throw new Error('Give --overdraft or --debitable-by.');
  const client = await clientOf(options);
  const { currency } = await client.getAccount(id);
  print(options, await client.updateAccount(id, termsOf(options, currency)));
}

export async function deposit(
  options: Options & { amount: string; id?: string },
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
    `${textOf(made.amount)} ${made.replayed ? 'had already been' : 'was'} deposited.`,
  );
}

export const freeze = control('freeze');
export const unfreeze = control('unfreeze');
export const close = control('close');
export const reopen = control('reopen');

function control(action: AccountControl['action']) {
  return async (options: Options & { reason: string; allowCredits?: boolean }, id: string): Promise<void> => {
    const { reason, allowCredits } = options;
    print(options, await (await clientOf(options)).accounts.control(id, { action, reason, allowCredits }));
  };
}

export async function changes(options: Options, id: string): Promise<void> {
  const client = await clientOf(options);
  const found = await allPages((after) => client.accounts.changes(id, { after, limit: 200 }));
  const rows = found.map((change) => [
    change.at,
    change.actor ?? '',
    change.action,
    statusOf(change),
    textOf(change.overdraftLimit),
    payersOf(change),
    change.reason ?? '',
  ]);
  printResult(
    options,
    found,
    table([['Time', 'By', 'Action', 'Status', 'Overdraft', 'Payers', 'Reason'], ...rows]),
  );
}

export async function balance(options: Options & { asOf?: string }, id: string): Promise<void> {
  const found = await (await clientOf(options)).accounts.balance(id, { asOf: options.asOf });
  printResult(options, found, `${textOf(found.account.balance)}, from the entries before ${found.asOf}`);
}

async function clientOf(options: Options): Promise<CountersignClient> {
  return (await requireStack(options)).client(options.as);
}

function termsOf({ overdraft, debitableBy }: Terms, currency: string): Partial<AccountTerms> {
  return {
    debitableBy,
    overdraftLimit: overdraft === undefined ? undefined : { value: overdraft, currency },
  };
}

function print(options: Options, account: Account): void {
  const rows = [
    ['Account', account.id],
    ['Holder', account.name],
    ['Status', statusOf(account)],
    ['Booked', textOf(account.booked)],
    ['Reserved', textOf(account.reserved)],
    ['Overdraft', textOf(account.overdraftLimit)],
    ['Available', textOf(account.available)],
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

function textOf({ value, currency }: Amount): string {
  return `${value} ${currency}`;
}
