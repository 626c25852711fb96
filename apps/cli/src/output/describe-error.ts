import { ApiError } from '@countersign/client';

/** A failure in words that name its cause. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof ApiError) {
    const unsaid = error.problems.filter(({ message }) => !error.message.includes(message));
    return [error.message, ...unsaid.map(({ field, message }) => `  ${field}: ${message}`)].join('\n');
  }
  // All that fetch says by itself is "fetch failed".
  if (error.message === 'fetch failed' && error.cause instanceof Error) {
    return `A service did not answer (${error.cause.message}). For a local stack, "countersign status" says what is not ready.`;
  }
  return error.name === 'AbortError' ? 'Stopped on request.' : error.message;
}
