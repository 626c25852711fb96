import * as z from 'zod/mini';
import type { Values } from '../api/shapes.js';

const text = z.string();
const maybeText = z.nullish(text);

const amount = z.object({ value: text.check(z.regex(/^-?\d{1,40}(\.\d{1,40})?$/)), currency: text });

const payment = z.object({
  debtorAccount: text,
  debtorName: maybeText,
  creditorAccount: text,
  creditorName: text,
  creditorAgent: maybeText,
  amount,
  remittance: maybeText,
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
});

const referral = z.object({ rule: text, explanation: text });

export type PaymentFacts = z.infer<typeof payment>;
export type Match = z.infer<typeof match>;
export type Facts = ReturnType<typeof readFacts>;

/** Any model may use these names for something else, so a value of another shape goes to `others`. */
export function readFacts(values: Values) {
  const known = {
    cause: text.safeParse(values.cause).data,
    payment: payment.safeParse(values.payment).data,
    matches: z.array(match).safeParse(values.matches).data,
    referral: referral.safeParse(values.referral).data,
  };
  const others = Object.entries(values).filter(
    ([name]) => !Object.hasOwn(known, name) || known[name as keyof typeof known] === undefined,
  );
  return { ...known, others };
}

export const asAmount = (value: unknown) => amount.safeParse(value).data;
export const asMoment = (value: unknown) => z.iso.datetime({ offset: true }).safeParse(value).data;
