import { ApiError } from '@countersign/client';

/** A form's values by name, trimmed. One that was left blank is left out. */
export function filledIn(fields: FormData): Partial<Record<string, string>> {
  const texts = [...fields].map(
    ([name, value]) => [name, typeof value === 'string' ? value.trim() : ''] as const,
  );
  return Object.fromEntries(texts.filter(([, text]) => text !== ''));
}

/** What the service said is wrong with one field, if anything. */
export function problemWith(field: string, error: Error | null): string | undefined {
  const problem = error instanceof ApiError ? error.problems.find((each) => each.field === field) : undefined;
  return problem && `This ${problem.message}.`;
}

/** The service took exception to what was asked, not to who asked. */
export function isBadRequest(error: Error | null): error is ApiError {
  return error instanceof ApiError && (error.status === 400 || error.status === 413);
}
