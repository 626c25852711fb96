import { Draft, tidy } from '../reading/draft.js';
import { quote, type FileEntry } from '../reading/payment-file.js';
import type { Tally } from '../reading/tally.js';
import { readAccount, readAmount, readDate } from './cells.js';
import type { Column, Header } from './columns.js';

const TOTAL = /^(grand )?(totals?|sum|summe|gesamt)\b/i;

type Cell = (column: Column) => string | undefined;

/** Reads the rows below a header, which it numbers as a spreadsheet does. */
export class Rows {
  private row: number;

  constructor(
    private readonly header: Header,
    readonly delimiter: string,
    readonly headerRow: number,
    private readonly tally: Tally,
  ) {
    this.row = headerRow;
  }

  /** Undefined for a row that is no payment: a blank one, a total, or the header again. */
  read(raw: string[]): FileEntry | undefined {
    this.row += 1;
    const cells = raw.map(tidy);
    const first = cells.find((text) => text !== undefined);
    if (first === undefined || this.header.titles.every((title, index) => tidy(title) === cells[index]))
      return undefined;
    const cell: Cell = (column) => cells[this.header.indexOf[column] ?? -1];

    const draft = new Draft();
    const misaligned = this.misalignment(raw, cells);
    if (misaligned) {
      draft.reject('row', misaligned, 'FF01');
      return draft.rejected({ position: this.tally.count(undefined, undefined), where: `row ${this.row}` });
    }
    const accounts = [cell('debtorAccount'), cell('creditorAccount')];
    if (!TOTAL.test(first) || accounts.some((account) => account !== undefined && account !== first)) {
      return this.payment(cell, draft);
    }
    this.compareTotal(cell);
    return undefined;
  }

  /** An unquoted delimiter shifts every cell after it, and 12,50 would be paid as 12. */
  private misalignment(raw: string[], cells: (string | undefined)[]): string | undefined {
    const { titles, indexOf } = this.header;
    if (raw.some((text) => /[\r\n]/.test(text) && text.split(this.delimiter).length >= titles.length)) {
      return 'has a quote that runs on into the next row';
    }
    if (cells.length === titles.length) return undefined;
    const splitAmount =
      this.delimiter === ',' && /^\d{1,3}(\.\d+)?$/.test(cells[(indexOf.amount ?? 0) + 1] ?? '');
    if (!splitAmount && cells.slice(titles.length).every((text) => text === undefined)) return undefined;
    return `has ${cells.length} cells, but the header has ${titles.length}. Put quotes around a value that contains ${quote(this.delimiter)}`;
  }

  private amount(cell: Cell, draft: Draft) {
    const stated = cell('currency')?.toUpperCase();
    const titled = this.header.currency;
    if (stated && titled && stated !== titled) {
      draft.reject('amount.currency', `is ${quote(stated)}, but the header says ${titled}`);
    }
    return readAmount(cell('amount'), stated ?? titled, this.delimiter === ',', draft);
  }

  /** A total under the payments is their control sum. */
  private compareTotal(cell: Cell): void {
    const { value, currency } = this.amount(cell, new Draft());
    const { sum } = this.tally.totals;
    const found = [sum, this.tally.sumOf(currency)];
    if (!value || !sum || found.some((candidate) => candidate?.equals(value))) return;
    const figures = `${value.toString()}, but the amounts above it add up to ${(found[1] ?? sum).toString()}`;
    this.tally.fault('AM10', `The total in row ${this.row} is ${figures}.`);
  }

  private payment(cell: Cell, draft: Draft): FileEntry {
    const { titles, indexOf } = this.header;
    const account = (column: Column) =>
      readAccount(column, cell(column), /iban/i.test(titles[indexOf[column] ?? 0] ?? ''), draft);
    const party = (column: Column) => (cell(column) === undefined ? undefined : { name: cell(column) });

    const { value, currency } = this.amount(cell, draft);
    const references = {
      position: this.tally.count(value, currency),
      where: `row ${this.row}`,
      endToEndId: draft.reference('endToEndId', cell('endToEndId')),
      correlationId: draft.correlationId(cell('correlationId')),
      executionDate: readDate('executionDate', cell('executionDate'), draft),
    };
    const address = cell('creditorAddress');
    const birthDate = readDate('creditorBirthDate', cell('creditorBirthDate'), draft);
    const identifier = cell('creditorIdentifier');
    return draft.finish(references, {
      value,
      currency,
      debtorAccount: account('debtorAccount'),
      debtor: party('debtorName'),
      creditorAccount: account('creditorAccount'),
      creditorAgent: cell('creditorAgent'),
      creditorName: cell('creditorName'),
      creditorDetails:
        address || birthDate || identifier
          ? { address, birthDate, identifiers: identifier ? [identifier] : [] }
          : undefined,
      ultimateDebtor: party('ultimateDebtor'),
      ultimateCreditor: party('ultimateCreditor'),
      endToEndId: references.endToEndId,
      remittance: cell('remittance'),
    });
  }
}
