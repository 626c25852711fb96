import * as z from 'zod/mini';
import type { Values } from '../api/shapes.js';

const text = z.string();
const maybeText = z.nullish(text);

const amount = z.object({ value: text.check(z.regex(/^-?\d{1,40}(\.\d{1,40})?$/)), currency: text });

const texts = z.optional(z.array(text));
const party = z.object({ name: maybeText, address: maybeText, birthDate: maybeText, identifiers: texts });

const payment = z.object({
  debtorAccount: text,
  debtorName: maybeText,
  creditorAccount: text,
  creditorName: text,
  creditorAgent: maybeText,
  amount,
  remittance: maybeText,
  otherText: maybeText,
  endToEndId: maybeText,
  debtor: z.nullish(party),
  creditorDetails: z.nullish(party),
  ultimateDebtor: z.nullish(party),
  ultimateCreditor: z.nullish(party),
});

const entryDetails = z.object({
  kind: maybeText,
  weakAliases: texts,
  birthDates: texts,
  addresses: texts,
  identifiers: z.optional(z.array(z.object({ type: text, value: text }))),
  nationalities: texts,
  remarks: maybeText,
});

const match = z.object({
  field: text,
  screenedText: text,
  source: text,
  listVersion: z.union([text, z.number()]),
  entryId: text,
  entryName: text,
  matchedName: text,
  matchedWords: z.array(text),
  score: z.number(),
  programmes: z.array(text),
  words: z.optional(z.array(z.object({ screened: text, listed: text, how: text }))),
  evidence: z.optional(z.array(z.object({ kind: text, agrees: z.boolean(), screened: text, listed: text }))),
  entryAliases: texts,
  entryDetails: z.nullish(entryDetails),
});

const referral = z.object({ rule: text, explanation: text, rulesVersion: z.optional(z.number()) });

const followUp = z.object({
  kind: z.enum(['return', 'release']),
  payment: text,
  requestedBy: text,
  note: text,
  fromAccount: text,
  toAccount: text,
  reasonCode: maybeText,
  reasonText: maybeText,
  to: maybeText,
  authority: maybeText,
});

export type PaymentFacts = z.infer<typeof payment>;
export type Party = z.infer<typeof party>;
export type FollowUp = z.infer<typeof followUp>;
export type Match = z.infer<typeof match>;
export type Facts = ReturnType<typeof readFacts>;

/** Any model may use these names for something else, so a value of another shape goes to `others`. */
export function readFacts(values: Values) {
  const known = {
    cause: text.safeParse(values.cause).data,
    payment: payment.safeParse(values.payment).data,
    matches: z.array(match).safeParse(values.matches).data,
    referral: referral.safeParse(values.referral).data,
    followUp: followUp.safeParse(values.followUp).data,
  };
  const others = Object.entries(values).filter(
    ([name]) => !Object.hasOwn(known, name) || known[name as keyof typeof known] === undefined,
  );
  return { ...known, others };
}

export const asAmount = (value: unknown) => amount.safeParse(value).data;
export const asMoment = (value: unknown) => z.iso.datetime({ offset: true }).safeParse(value).data;
