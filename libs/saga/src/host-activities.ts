export interface Ending {
  status: string;
  reason?: string;
  /** It failed for an outage, so the same request may succeed under a new CorrelationID. */
  retryable?: boolean;
}

export interface ReviewResult {
  /** What people decided; `none` if their process ended undecided; `withdrawn` if nobody decided in time. */
  outcome: string;
  cancelRequested: boolean;
  /** The saga's own deadline has passed, which is not the review's. */
  pastDeadline: boolean;
}

/** What every saga asks of its own row. Each is safe to repeat, and to run beside an earlier run of the saga. */
export interface HostActivities {
  /** Opens a review if it is new, withdraws it if that is due, and says how it stands. */
  checkReview: (input: {
    correlationId: string;
    review: string;
    round?: number | undefined;
  }) => Promise<ReviewResult | { lookAgainInMs: number }>;

  /** Records why the saga must unwind, and returns the first cause that any run recorded. */
  beginUnwinding: (input: {
    correlationId: string;
    cause: Ending;
  }) => Promise<Ending | 'wait-out-the-outage'>;

  /** Contends with `beginUnwinding` for the row: returns `ending`, or the cause for which a run began to unwind first. */
  claimEnding: (input: { correlationId: string; ending: Ending }) => Promise<Ending>;

  /** Writes the final status, once, and returns the one that stands. */
  recordEnding: (input: { correlationId: string; ending: Ending }) => Promise<Ending>;

  /** Stores a cancel that came through Temporal. */
  recordCancel: (input: { correlationId: string }) => Promise<void>;

  raiseRepairTask: (input: { correlationId: string; step: string; sinceMs: number }) => Promise<void>;
}
