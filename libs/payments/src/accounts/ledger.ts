import type { Caller } from '@countersign/auth';
import { generalLedger, type payments } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { dayOrTime, instantOf } from '../bank-time.js';
import type { Accounts } from './accounts.js';
import { paging } from './paging.js';

export const balanceQuery = z.strictObject({ asOf: dayOrTime });
export const entriesQuery = z.strictObject({ from: dayOrTime, to: dayOrTime, ...paging(1_000) });
export const trialBalanceQuery = z.strictObject({ asOf: dayOrTime, ...paging(1_000) });

/** What the General Ledger says of accounts. Each method takes the query as it was sent. */
export class Ledger {
  constructor(
    private readonly ledger: Domains['generalLedger'],
    private readonly accounts: Accounts,
    private readonly timeZone: string,
  ) {}

  async balance(caller: Caller, id: string, sent: unknown): Promise<payments.RetrieveBalanceResponse> {
    const asOf = instantOf(parseOrRefuse(balanceQuery, sent).asOf, 'end', this.timeZone);
    const { id: accountId, currency } = await this.accounts.read(caller, id);
    return this.ledger.retrieveAccountBalance({ accountId, currency, asOf });
  }

  async entries(caller: Caller, id: string, sent: unknown): Promise<payments.ListEntriesResponse> {
    const query = parseOrRefuse(entriesQuery, sent);
    const [from, to] = [
      instantOf(query.from, 'start', this.timeZone),
      instantOf(query.to, 'end', this.timeZone),
    ];
    if (from && to && from >= to) throw Refusal.ofField('invalid', 'to', 'must not be before from');
    const { id: accountId, currency } = await this.accounts.read(caller, id);
    const page = await this.ledger.retrieveAccountEntries({ ...query, accountId, currency, from, to });
    const items = page.entries.map(({ correlationId, isReversal, direction, amount, postedAt }) => ({
      correlationId,
      isReversal,
      direction: direction === generalLedger.Direction.DEBIT ? 'debit' : 'credit',
      amount,
      postedAt,
    }));
    return { to: page.to, items, next: page.next || undefined };
  }

  /** The totals read the whole journal, so only the first page has them. */
  async trialBalance(sent: unknown): Promise<payments.RetrieveTrialBalanceResponse> {
    const query = parseOrRefuse(trialBalanceQuery, sent);
    const { accounts, next, asOf } = await this.ledger.retrieveLedgerAccounts({
      ...query,
      asOf: instantOf(query.asOf, 'end', this.timeZone),
    });
    const { totals } = query.after ? { totals: [] } : await this.ledger.retrieveTrialBalance({ asOf });
    return { asOf, totals, items: accounts, next: next || undefined };
  }
}
