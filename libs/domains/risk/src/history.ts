import { sql, type Transaction } from '@countersign/database';
import type { Payment } from './assessments.js';
import type { RuleBook } from './rules/rule-book.js';

interface Window {
  account: string;
  seconds: number;
  /** Counting can stop here, since no rule allows more. */
  most: number;
}

/**
 * A day's usage row would not do as the lock: around midnight, two processes hold different ones. Accounts share
 * 64 locks, so that a long list cannot fill the server's table of them.
 */
const lockAccounts = sql(`
  SELECT pg_advisory_xact_lock('assessment'::regclass::int, slot)
  FROM (SELECT DISTINCT hashtext(account) & 63 AS slot FROM unnest($1::text[]) account ORDER BY slot) slots`);

const countPayments = sql<Window & { found: number }>(`
  SELECT account, seconds, (
    SELECT count(*)::int FROM (
      SELECT FROM assessment
      WHERE debtor_account = account AND assessed_at > $2::timestamptz - make_interval(secs => seconds)
        AND verdict <> 'refuse' AND given_back_at IS NULL
      LIMIT most
    ) recent
  ) AS found
  FROM json_to_recordset($1) w(account text, seconds int, most int)`);

const firstPayments = sql<{ payee: string; at: Date }>(`
  SELECT wanted AS payee, assessed_at AS at FROM unnest($1::text[]) wanted, LATERAL (
    SELECT assessed_at FROM assessment
    WHERE payee = wanted AND (verdict = 'pass' OR approved) AND given_back_at IS NULL
    ORDER BY assessed_at LIMIT 1
  ) first`);

/** What the velocity and new-payee rules need to know of the past, kept up to date while a list is judged. */
export class History {
  private readonly counts = new Map<string, number>();
  private readonly added = new Map<string, number>();
  private readonly payeeAgesMs = new Map<string, number>();

  /** Costs no round trip unless such a rule applies to one of the payments. */
  static async lock(tx: Transaction, payments: Payment[], rules: RuleBook, now: Date): Promise<History> {
    const accounts = new Set<string>();
    const windows = new Map<string, Window>();
    const payees = new Set<string>();
    for (const { debtorAccount: account, amount, payee } of payments) {
      for (const { rule } of rules.checksFor(account, amount.currency)) {
        if (rule.kind === 'new-payee') payees.add(payee);
        else if (rule.kind === 'velocity') {
          const key = keyOf(account, rule.seconds);
          windows.set(key, {
            account,
            seconds: rule.seconds,
            most: Math.max(rule.count, windows.get(key)?.most ?? 0),
          });
        } else continue;
        accounts.add(account);
      }
    }

    const history = new History();
    if (accounts.size === 0) return history;
    tx.send(lockAccounts, [[...accounts]]);
    const [counts, firsts] = await Promise.all([
      tx.query(countPayments, [JSON.stringify([...windows.values()]), now]),
      tx.query(firstPayments, [[...payees]]),
    ]);
    for (const { account, seconds, found } of counts) history.counts.set(keyOf(account, seconds), found);
    // Another process's clock may be ahead of ours.
    for (const { payee, at } of firsts)
      history.payeeAgesMs.set(payee, Math.max(0, now.getTime() - at.getTime()));
    return history;
  }

  paymentsWithin(account: string, seconds: number): number {
    return (this.counts.get(keyOf(account, seconds)) ?? 0) + (this.added.get(account) ?? 0);
  }

  payeeAgeMs(payee: string): number | undefined {
    return this.payeeAgesMs.get(payee);
  }

  add({ debtorAccount, payee }: Payment, verdict: 'pass' | 'refer'): void {
    this.added.set(debtorAccount, (this.added.get(debtorAccount) ?? 0) + 1);
    if (verdict === 'pass' && !this.payeeAgesMs.has(payee)) this.payeeAgesMs.set(payee, 0);
  }
}

function keyOf(account: string, seconds: number): string {
  return `${seconds} ${account}`;
}
