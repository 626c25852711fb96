import { decimalsOf, isIban } from '@countersign/money';
import { correlationId, parseOrRefuse, Refusal, type FieldProblem } from '@countersign/runtime';
import { transferInFile, type CreditTransfer, type Party } from '../credit-transfer.js';
import type { Decimal } from './decimal.js';
import { quote, type EntryReferences, type FileEntry, type Problem } from './payment-file.js';

const MAX_ID_LENGTH = 35;
const MAX_PROBLEMS = 5;

/** By the start of the field's path; the first that fits. Any other field's content is "incorrect", CH16. */
const REASONS_BY_FIELD = Object.entries({
  debtorAccount: 'AC02',
  creditorAccount: 'AC03',
  creditorName: 'BE22',
  creditorAgent: 'RC04',
  'creditorDetails.address': 'BE04',
  'debtor.name': 'BE08',
  'debtor.address': 'BE07',
  'amount.currency': 'AM11',
  amount: 'AM12',
  executionDate: 'DT01',
  endToEndId: 'FF08',
  remittance: 'RR07',
});

type Loose<Fields> = { [Name in keyof Fields]?: Fields[Name] | undefined };

export type DraftParty = Loose<Party>;

export type DraftFields = Loose<Record<Exclude<keyof CreditTransfer, PartyField | 'amount'>, string>> &
  Loose<Record<PartyField, DraftParty>> & { value: Decimal | undefined; currency: string | undefined };

type PartyField = 'creditorDetails' | 'debtor' | 'ultimateDebtor' | 'ultimateCreditor';

/** Gathers what is wrong with one payment while a reader takes it apart, so that its sender hears all of it at once. */
export class Draft {
  private readonly problems: (FieldProblem & { reasonCode: string })[];

  /** `block` holds the faults of what this payment shares with others. */
  constructor(block?: Draft) {
    this.problems = block ? [...block.problems] : [];
  }

  reject(field: string, message: string, reasonCode = reasonFor(field)): void {
    const known = this.problems.some((problem) => problem.field === field);
    if (!known && this.problems.length < MAX_PROBLEMS) this.problems.push({ field, message, reasonCode });
  }

  /** A reference that a status report can repeat. One that it could not is left out, since a part might name another. */
  reference(field: string, text: string | undefined): string | undefined {
    if (text === undefined || (text.length <= MAX_ID_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(text))) return text;
    this.reject(field, `${quote(text)} must be at most ${MAX_ID_LENGTH} printable characters`);
    return undefined;
  }

  correlationId(text: string | undefined): string | undefined {
    if (text === undefined) return undefined;
    const { data, error } = correlationId.safeParse(text);
    for (const { message } of error?.issues ?? []) this.reject('correlationId', message);
    return data;
  }

  finish(references: EntryReferences, { value, currency, ...fields }: DraftFields): FileEntry {
    const amount = { value: value?.withDecimals(decimalsOf(currency ?? '') ?? 0).toString(), currency };
    try {
      const payment = parseOrRefuse(transferInFile, { ...fields, amount });
      if (this.problems.length === 0) return { ...references, payment };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const { field, message } of error.problems) {
        if (field === 'amount.value')
          this.reject('amount', amount.value ? `${amount.value} ${message}` : 'is required');
        else this.reject(field, message);
      }
    }
    return this.rejected(references);
  }

  rejected(references: EntryReferences): FileEntry {
    const problem: Problem = {
      reasonCode: this.problems[0]?.reasonCode ?? 'CH16',
      message: this.problems.map(({ field, message }) => `${field}: ${message}`).join('; '),
    };
    return { ...references, problem };
  }
}

function reasonFor(field: string): string {
  return REASONS_BY_FIELD.find(([start]) => field.startsWith(start))?.[1] ?? 'CH16';
}

/** Line breaks and runs of spaces are layout. Blank text is no text. */
export function tidy(text: string): string | undefined {
  return (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text).trim() || undefined;
}

export function isDate(text: string): boolean {
  const time = Date.parse(text);
  return (
    /^[12]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(time) && new Date(time).toISOString().startsWith(text)
  );
}

export type Faults = Pick<Draft, 'reject'>;

/** Returns its electronic form. */
export function readIban(field: string, text: string, faults: Faults): string {
  const iban = text.replace(/\s/g, '').toUpperCase();
  if (!isIban(iban)) faults.reject(field, `${quote(text)} is not a valid IBAN`);
  return iban;
}
