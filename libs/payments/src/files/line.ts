import type { EntryReferences, Problem } from '@countersign/iso20022';
import type { Amount } from '@countersign/money';

/** What is kept of a file's entry once it has been admitted. With a `problem` it never became a payment. */
export interface Line extends EntryReferences {
  amount?: Amount | undefined;
  problem?: Problem | undefined;
}
