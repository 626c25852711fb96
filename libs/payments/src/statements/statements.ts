import assert from 'node:assert';
import { hash, randomUUID } from 'node:crypto';
import type { Caller } from '@countersign/auth';
import { generalLedger } from '@countersign/contracts';
import type { Queryable } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import { cursor, cursorOf } from '@countersign/domain-kit';
import { writeCamt053, writeStatementCsv, type Statement, type StatementEntry } from '@countersign/iso20022';
import { decimalsOf, formatMoney, type Amount } from '@countersign/money';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { DateTime } from 'luxon';
import { z } from 'zod';
import type { Accounts } from '../accounts/accounts.js';
import { dayOrTime, instantOf } from '../bank-time.js';
import { movementDetails } from './movement-details.js';

const BATCH = 1_000;

/** A later page keeps the first one's period, though "now" has moved on, and carries the balance forward. */
const place = z.tuple([z.iso.datetime(), z.iso.datetime(), z.string(), z.string().regex(/^-?\d{1,40}$/)]);
const period = { from: dayOrTime, to: dayOrTime };
export const fileQuery = z.strictObject({
  ...period,
  format: z.enum(['camt.053', 'csv'], 'must be json, camt.053 or csv'),
});
export const pageQuery = z.strictObject({
  ...period,
  format: z.literal('json').optional(),
  after: cursor(place).optional(),
  limit: z.coerce.number().int().min(1).max(BATCH).default(100),
});

export type StatementPage = Statement & { items: StatementEntry[]; next: string | undefined };

export interface StatementFile {
  name: string;
  type: string;
  content: AsyncIterable<string>;
}

interface Opened {
  statement: Statement;
  from: Date;
  /** Exclusive. The ledger adds nothing before it any more, so the balances and the entries agree. */
  to: Date;
}

interface Progress {
  after: string;
  balanceMinor: bigint;
}

/** An account's statements, from the General Ledger. Each method takes the query as it was sent. */
export class Statements {
  constructor(
    private readonly db: Queryable,
    private readonly ledger: Domains['generalLedger'],
    private readonly accounts: Pick<Accounts, 'read'>,
    private readonly bank: { timeZone: string; bic: string | undefined },
  ) {}

  async page(caller: Caller, id: string, sent: unknown): Promise<StatementPage> {
    const { after: resumed, limit, ...asked } = parseOrRefuse(pageQuery, sent);
    const opened = await this.open(caller, id, resumed ? { from: resumed[0], to: resumed[1] } : asked);
    const start = resumed ? { after: resumed[2], balanceMinor: BigInt(resumed[3]) } : startOf(opened);
    const { items, after, balanceMinor } = await this.entries(opened, start, limit);
    const next = after ? cursorOf([opened.from, opened.to, after, String(balanceMinor)]) : undefined;
    return { ...opened.statement, items, next };
  }

  async file(caller: Caller, id: string, sent: unknown): Promise<StatementFile> {
    const { format, ...asked } = parseOrRefuse(fileQuery, sent);
    const opened = await this.open(caller, id, asked);
    const { statement } = opened;
    const days = [statement.from, statement.to].map((time) => time.slice(0, 10));
    const name = ['statement', statement.account.id, ...days].join('_').replace(/[^\w-]/g, '-');
    const entries = this.allEntries(opened);
    if (format === 'csv') {
      const content = writeStatementCsv(statement, entries);
      return { name: `${name}.csv`, type: 'text/csv; charset=utf-8', content };
    }
    const header = { id: randomUUID().replaceAll('-', ''), createdAt: new Date(), bankBic: this.bank.bic };
    return {
      name: `${name}.xml`,
      type: 'application/xml',
      content: writeCamt053(header, statement, entries),
    };
  }

  private async open(caller: Caller, id: string, asked: { from?: string; to?: string }): Promise<Opened> {
    const { timeZone } = this.bank;
    const [first, last] = [instantOf(asked.from, 'start', timeZone), instantOf(asked.to, 'end', timeZone)];
    if (first && last && first >= last) throw Refusal.ofField('invalid', 'to', 'must be after from');
    const { id: accountId, name, currency } = await this.accounts.read(caller, id);
    const balanceAt = (asOf: Date | undefined) =>
      this.ledger.retrieveAccountBalance({ accountId, currency, asOf });

    const { account: closing, asOf: to } = await balanceAt(last);
    assert(to, 'Expected the ledger to say when the balance was taken.');
    const lastMoment = this.local(new Date(to.getTime() - 1));
    const from = first ?? lastMoment.startOf('month').toJSDate();
    if (from >= to) throw Refusal.ofField('invalid', 'from', 'must be in the past');
    const { account: opening } = await balanceAt(from);

    const money = (minor: bigint) => formatMoney({ minor, currency });
    const statement = {
      id: digest(accountId, from, to),
      account: { id: accountId, name, currency },
      from: this.local(from).toISO(),
      to: lastMoment.toISO(),
      openingBalance: money(minorOf(opening?.balance)),
      credits: money(minorOf(closing?.credits) - minorOf(opening?.credits)),
      debits: money(minorOf(closing?.debits) - minorOf(opening?.debits)),
      closingBalance: money(minorOf(closing?.balance)),
    };
    return { statement, from, to };
  }

  /** It breaks off before the document's end if the entries do not lead to the closing balance. */
  private async *allEntries(opened: Opened): AsyncGenerator<StatementEntry[]> {
    let progress = startOf(opened);
    do {
      const batch = await this.entries(opened, progress, BATCH);
      yield batch.items;
      progress = batch;
    } while (progress.after);
    const { id, closingBalance } = opened.statement;
    assert(
      progress.balanceMinor === minorOf(closingBalance),
      `Expected the entries of statement ${id} to lead to its closing balance, but they do not.`,
    );
  }

  private async entries(
    { statement, from, to }: Opened,
    { after, balanceMinor }: Progress,
    limit: number,
  ): Promise<Progress & { items: StatementEntry[] }> {
    const { id: accountId, currency } = statement.account;
    const page = await this.ledger.retrieveAccountEntries({ accountId, currency, from, to, after, limit });
    const details = await movementDetails(
      this.db,
      page.entries.map((entry) => entry.correlationId),
    );
    // Entries that were posted together share a time, and finding a zone's offset is slow.
    const times = new Map<number, string>();
    const items = page.entries.map(
      ({ correlationId, isReversal, lineNumber, direction, amount, postedAt }) => {
        assert(postedAt, `Expected the ledger to say when ${correlationId} was posted.`);
        const minor = direction === generalLedger.Direction.DEBIT ? -minorOf(amount) : minorOf(amount);
        balanceMinor += minor;
        const bookedAt = times.get(postedAt.getTime()) ?? this.local(postedAt).toISO();
        times.set(postedAt.getTime(), bookedAt);
        return {
          id: digest(correlationId, isReversal, lineNumber),
          correlationId,
          isReversal,
          bookedAt,
          amount: formatMoney({ minor, currency }),
          balance: formatMoney({ minor: balanceMinor, currency }),
          ...(details.get(correlationId) ?? { kind: 'other' as const }),
        };
      },
    );
    return { items, after: page.next, balanceMinor };
  }

  private local(time: Date): DateTime<true> {
    const local = DateTime.fromJSDate(time, { zone: this.bank.timeZone });
    assert(local.isValid, `Expected a time zone, but found ${this.bank.timeZone}.`);
    return local;
  }
}

function startOf({ statement }: Opened): Progress {
  return { after: '', balanceMinor: minorOf(statement.openingBalance) };
}

/** The ledger's balances can be negative, zero or larger than any one payment. */
function minorOf(amount: Amount | undefined): bigint {
  assert(amount, 'Expected an amount from the ledger, but found none.');
  const [whole = '', fraction = ''] = amount.value.split('.');
  return BigInt(whole + fraction.padEnd(decimalsOf(amount.currency) ?? 0, '0'));
}

function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}
