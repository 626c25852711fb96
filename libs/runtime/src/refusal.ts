import type { z } from 'zod';

export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  | 'too-large'
  | 'overloaded'
  | 'unavailable'
  /** A bank's own core lacks the operation. */
  | 'unsupported';

export interface FieldProblem {
  /** A path into the request, such as `amount.value`. */
  field: string;
  message: string;
}

/** A request that is turned down. Its message is for the caller; each transport maps its kind to a status. */
export class Refusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    message: string,
    readonly problems: readonly FieldProblem[] = [],
  ) {
    super(message);
  }

  static ofField(kind: RefusalKind, field: string, message: string): Refusal {
    return new Refusal(kind, `${field}: ${message}`, [{ field, message }]);
  }
}

interface Issue {
  readonly message: string;
  /** Set by zod where an object has members that its schema does not know. */
  readonly keys?: readonly string[];
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

const MAX_PROBLEMS = 20;

export function refusalOfIssues(issues: readonly Issue[]): Refusal {
  const byField = issues.flatMap(({ path = [], message, keys }) =>
    keys ? keys.map((key) => ({ path: [...path, key], message: 'is not a known field' })) : { path, message },
  );
  const problems = byField.slice(0, MAX_PROBLEMS).map(({ path, message }) => ({
    field:
      path
        .map((part) => String(typeof part === 'object' ? part.key : part))
        .join('.')
        .slice(0, 200) || 'body',
    message: message.slice(0, 300),
  }));
  const summary = problems.map(({ field, message }) => `${field}: ${message}`).join('; ');
  return new Refusal('invalid', summary, problems);
}

export function sayRequired({ input }: { input?: unknown }): string | undefined {
  return input === undefined ? 'is required' : undefined;
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: sayRequired });
  if (!parsed.success) throw refusalOfIssues(parsed.error.issues);
  return parsed.data;
}
