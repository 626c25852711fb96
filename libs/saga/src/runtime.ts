export interface Call {
  activity: string;
  input: unknown;
  /** One line for an operator. */
  summary: string;
  /** `bounded` gives up after the retry policy's attempts, with `StepFailed`. `unlimited` never does. */
  patience: 'bounded' | 'unlimited';
  /** Set if another team's worker serves it. */
  taskQueue?: string | undefined;
  /** Called when a call has gone unanswered for long, and again at growing intervals. */
  whenStuck?: ((sinceMs: number) => Promise<void>) | undefined;
}

/** What a saga runs on: Temporal, or a simulation of it. */
export interface Runtime {
  call(call: Call): Promise<unknown>;
  /** Ends early if the saga has been woken since the last wait. */
  wait(ms: number, summary: string): Promise<void>;
  /** Tells operators where the saga stands. */
  show(status: string, step?: string): void;
}

/** Every attempt failed. Any of them may have taken effect, or may still do so. */
export class StepFailed extends Error {}
