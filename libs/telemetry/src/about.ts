import { correlationId as correlationIdSchema } from '@countersign/runtime';

/** The CorrelationID that one of a request's parts names, for a log line or a span. Nothing else of a request is fit for either. */
export function about(...parts: unknown[]): string | undefined {
  for (const part of parts) {
    const named = correlationIdSchema.safeParse((part as { correlationId?: unknown } | null)?.correlationId);
    if (named.success) return named.data;
  }
  return undefined;
}
