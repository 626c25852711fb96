import { accountId } from '@countersign/money';
import { z } from 'zod';

const grants = z.record(
  z.string(),
  z.strictObject({ sagas: z.array(z.string()), accounts: z.array(accountId).default([]) }),
);

export type ModelGrants = z.output<typeof grants>;

/** JSON, by process definition key: `{"loan": {"sagas": ["payment"], "accounts": ["…"]}}`. None by default. */
export const modelGrants = z
  .string()
  .default('{}')
  .transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue('must be JSON');
      return z.NEVER;
    }
  })
  .pipe(grants);
