import { accountId, currencyCode } from '@countersign/money';
import { z } from 'zod';

const MAX_RULES = 1_000;
const DAY_SECONDS = 86_400;
const NOT_AN_AMOUNT = 'must be a number of major units in a string, such as "10000" or "99.50"';

const amount = z.string(NOT_AN_AMOUNT).regex(/^\d{1,20}(\.\d{1,4})?$/, NOT_AN_AMOUNT);

const common = {
  id: z.string().regex(/^[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, dashes, points or underscores'),
  action: z.enum(['refuse', 'refer', 'pass']),
  account: accountId.optional(),
  currency: currencyCode.optional(),
};

const rule = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['payment-limit', 'large-payment', 'daily-limit']), ...common, amount }),
  z.strictObject({
    kind: z.literal('velocity'),
    ...common,
    count: z.int().min(1).max(100_000),
    seconds: z
      .int()
      .min(1)
      .max(31 * DAY_SECONDS),
  }),
  z.strictObject({
    kind: z.literal('new-payee'),
    ...common,
    amount: amount.default('0'),
    seconds: z
      .int()
      .min(0)
      .max(366 * DAY_SECONDS)
      .default(0),
  }),
]);

export type Rule = z.output<typeof rule>;

/** A message that has come over the wire has every field, set or not. */
const withoutUnset = (sent: unknown) =>
  sent && typeof sent === 'object'
    ? Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== undefined && value !== null))
    : sent;

export const ruleList = z
  .array(z.preprocess(withoutUnset, rule))
  .max(MAX_RULES)
  .superRefine((rules, context) => {
    const seen = new Set<string>();
    for (const [index, { id, account, currency }] of rules.entries()) {
      const key = JSON.stringify([id, account, currency]);
      if (seen.has(key)) {
        const message = 'is that of an earlier rule for the same accounts and currencies';
        context.addIssue({ code: 'custom', path: [index, 'id'], message });
      }
      seen.add(key);
    }
  });
