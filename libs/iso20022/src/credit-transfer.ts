import { accountId, formatMoney, positiveMoney } from '@countersign/money';
import { plainText } from '@countersign/runtime';
import { z } from 'zod';

/** Clients leave a field out in three ways. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional());

/** Equal money gives equal text, so "12.5" repeats "12.50". */
export const amount = positiveMoney.transform(formatMoney);

/** What helps an officer to tell a party from a listed namesake. */
const partyDetails = z.strictObject({
  address: optional(plainText(1_000)),
  birthDate: optional(z.iso.date('must be a date such as "1970-01-31"')),
  /** Such as a passport number, an LEI or a tax number. */
  identifiers: z.preprocess((value) => value ?? [], z.array(plainText(256)).max(20)),
});
const party = partyDetails.extend({ name: plainText(140) });

/** What a payment says, whether it comes alone or in a file. Lengths are ISO 20022's. */
export const creditTransfer = z.strictObject({
  debtorAccount: accountId,
  creditorAccount: accountId,
  creditorName: plainText(140),
  /** The BIC or clearing code of the creditor's bank. */
  creditorAgent: optional(plainText(35)),
  creditorDetails: optional(partyDetails),
  /** The debtor as the sender names it. The account's holder is screened in any case. */
  debtor: optional(party),
  /** Those on whose behalf it is paid and received. */
  ultimateDebtor: optional(party),
  ultimateCreditor: optional(party),
  /** The sender's own reference, which need not be unique. */
  endToEndId: optional(plainText(35)),
  amount,
  remittance: optional(plainText(140)),
  /** Any further names and free text that travel with it, such as an intermediary bank. Screened like `remittance`. */
  otherText: optional(plainText(2_000)),
});

/** A file can hold many lines of remittance text for one payment, and all of them are kept. */
export const transferInFile = creditTransfer.extend({ remittance: optional(plainText(9_000)) });

export type CreditTransfer = z.output<typeof creditTransfer>;
export type Party = z.output<typeof party>;
