import type { Caller } from '@countersign/auth';
import type { Plan } from '@countersign/saga';
import type { Terms } from './conversations/conversation.js';
import type { NewRun } from './runs/run.js';

/** Who asks for a saga: the holder of a token, or a BPMN model with the accounts that configuration grants it. */
export type Starter = { caller: Caller } | { model: string; accounts: readonly string[] };

export interface Review extends Terms {
  deadlineMs: number;
  /** What the people are shown. Asked for only when the review is opened. */
  facts(): Promise<object>;
}

/** What the host must know of a saga besides its workflow. */
export interface SagaDefinition<Request = unknown, Input = unknown> {
  name: string;
  /** Only for a declared saga. */
  plan?: Plan;
  /** The models of its reviews, which no declared saga may ask. */
  ownModels?: string[];
  mayStart(caller: Caller): boolean;
  /** Besides its initiator, operators and auditors. */
  mayRead(caller: Caller): boolean;
  /** Checks what was sent, and gives equal requests one form. Throws a `Refusal`. */
  parse(sent: unknown): Request;
  /** Looks up what the saga needs to know. Throws a `Refusal`. Its result is stored, and never changes. */
  accept(request: Request, starter: Starter): Promise<{ input: Input; deadlineMs?: number | undefined }>;
  /** The input as its initiator may see it. */
  show(input: Input): object;
  review(run: NewRun<Input>, name: string, round: number | undefined): Review;
  /** For Temporal Web, so it must name nobody. */
  describe(input: Input): { summary: string; currency?: string };
}
