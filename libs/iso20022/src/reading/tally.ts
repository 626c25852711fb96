import { Decimal } from './decimal.js';
import { FILE_LIMITS, FileRefusal, grouped, type FileSummary, type Problem } from './payment-file.js';

const MAX_FAULTS = 20;

/** The count and sum of a file, or of one block of it. */
export class Totals {
  count = 0;
  /** Undefined once an amount could not be read: a control sum then proves nothing. */
  sum: Decimal | undefined = Decimal.ZERO;

  add(value: Decimal | undefined): void {
    this.count += 1;
    this.sum = value && this.sum?.plus(value);
  }
}

/** What is known of a file so far. */
export class Tally {
  readonly totals = new Totals();
  readonly header: Omit<FileSummary, 'transactions' | 'sumsByCurrency'> = {};
  private readonly sums = new Map<string, Decimal>();
  private readonly faults: Problem[] = [];

  get summary(): FileSummary {
    const sums = [...this.sums].map(([currency, sum]) => [currency, sum.toString()] as const);
    return { ...this.header, transactions: this.totals.count, sumsByCurrency: Object.fromEntries(sums) };
  }

  sumOf(currency: string | undefined): Decimal | undefined {
    return this.sums.get(currency ?? '');
  }

  /** Returns the payment's position. */
  count(value: Decimal | undefined, currency: string | undefined): number {
    if (this.totals.count === FILE_LIMITS.payments) {
      throw FileRefusal.malformed(`The file has over ${grouped(FILE_LIMITS.payments)} payments. Split it.`);
    }
    this.totals.add(value);
    if (value && currency && /^[A-Z]{3}$/.test(currency)) {
      this.sums.set(currency, value.plus(this.sums.get(currency) ?? Decimal.ZERO));
    }
    return this.totals.count;
  }

  /** The file will be refused, but is read to its end, so that the sender learns its true figures and every fault. */
  fault(reasonCode: string, message: string): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push({ reasonCode, message });
  }

  close(): void {
    const [first, ...others] = this.faults;
    if (first) throw new FileRefusal([first, ...others]);
    if (this.totals.count === 0) throw FileRefusal.malformed('The file holds no payments.');
  }
}
