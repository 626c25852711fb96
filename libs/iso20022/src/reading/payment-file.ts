import { Refusal } from '@countersign/runtime';
import type { CreditTransfer } from '../credit-transfer.js';

export const FILE_LIMITS = {
  bytes: 2 ** 30,
  payments: 1_000_000,
  /** One payment, row, header or comment. */
  partChars: 2 ** 18,
  depth: 64,
} as const;

export interface Problem {
  /** From ISO 20022's status reason codes. */
  reasonCode: string;
  message: string;
}

/** How the sender knows a payment. Each is safe to store and to show, also where the payment is faulty. */
export interface EntryReferences {
  /** Counts the file's payments, from 1. */
  position: number;
  /** Such as "row 7" or "line 212". */
  where: string;
  paymentInformationId?: string;
  instructionId?: string;
  endToEndId?: string;
  /** Only a CSV file can choose one. */
  correlationId?: string;
  /** YYYY-MM-DD. */
  executionDate?: string;
}

export type FileEntry = EntryReferences &
  ({ payment: CreditTransfer; problem?: undefined } | { payment?: undefined; problem: Problem });

export interface FileSummary {
  /** Both are unknown until the file's first characters have been read. */
  format?: 'pain.001' | 'csv';
  /** Such as "pain.001.001.09", or "CSV". */
  messageName?: string;
  messageId?: string;
  /** As counted, whatever the file declares. Faulty payments count too. */
  transactions: number;
  /** Of every amount that can be read, faulty payments' too, as a control sum is. */
  sumsByCurrency: Record<string, string>;
  /** The columns of a CSV file that mean nothing to us. */
  ignoredColumns?: string[];
}

/** A fault of the whole file. None of its payments may be made, not even those that were read before it. */
export class FileRefusal extends Refusal {
  readonly reasonCode: string;

  constructor(readonly faults: readonly [Problem, ...Problem[]]) {
    super('invalid', faults.map(({ message }) => message).join(' '));
    this.reasonCode = faults[0].reasonCode;
  }

  static malformed(message: string): FileRefusal {
    return new FileRefusal([{ reasonCode: 'FF01', message }]);
  }
}

/** A sender's value inside a message of ours: short, and with no control character. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

export function grouped(count: number): string {
  return count.toLocaleString('en');
}
