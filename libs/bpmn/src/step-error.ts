/** The model could not go on at this element. Whoever drives the stepper rolls back. */
export class StepError extends Error {
  constructor(
    readonly elementId: string,
    cause: unknown,
  ) {
    super(`"${elementId}" failed: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
}
