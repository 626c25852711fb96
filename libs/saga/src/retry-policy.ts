export interface RetryPolicy {
  attemptMs: number;
  attempts: number;
  firstWaitMs: number;
  backoff: number;
}

export const STEP_RETRIES: RetryPolicy = { attemptMs: 5_000, attempts: 5, firstWaitMs: 100, backoff: 2 };

/** How long one step can take to fail: every attempt timing out, and the waits between them. */
export function retryTailMs({ attemptMs, attempts, firstWaitMs, backoff }: RetryPolicy): number {
  const waits = Array.from({ length: attempts - 1 }, (_, index) => firstWaitMs * backoff ** index);
  return attempts * attemptMs + waits.reduce((sum, wait) => sum + wait, 0);
}
