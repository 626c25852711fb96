import { hash } from 'node:crypto';
import { toJson } from '@countersign/database';
import { Refusal, plainText, refusalOfIssues } from '@countersign/runtime';
import type { z } from 'zod';
import { invalid, type Outcome } from './refusals.js';

const MAX_ITEMS = 10_000;

/** A customer's account or one of the bank's own. */
export const anyAccountId = plainText(34);

/**
 * Answers each item of a list, in order. A malformed one is refused alone. `blank` is the answer's shape with
 * nothing set, so that an answer is the same in process as it would be over the wire.
 */
export function answerEach<Schema extends z.ZodType, Answer extends Outcome>(
  items: readonly unknown[],
  schema: Schema,
  blank: Answer,
  answer: (item: z.output<Schema>, listLength: number) => Promise<Partial<Answer>>,
): Promise<Answer[]> {
  if (items.length > MAX_ITEMS) {
    return Promise.reject(
      new Refusal('too-large', `A list may have ${MAX_ITEMS} items, not ${items.length}.`),
    );
  }
  return Promise.all(
    items.map(async (item) => {
      const parsed = schema.safeParse(item);
      const given = parsed.success
        ? await answer(parsed.data, items.length)
        : invalid(refusalOfIssues(parsed.error.issues).message);
      return { ...blank, ...given };
    }),
  );
}

/** Stands for an item's content, so that a repeat can be told from a conflict. */
export function digestOf(...content: unknown[]): string {
  return hash('sha256', toJson(content), 'base64url').slice(0, 22);
}
