import type { seam } from '@countersign/contracts';

/** What a saga asks of people. It is stored with the conversation, and the answer is judged by it. */
export interface Terms {
  /** The key of the BPMN process. */
  model: string;
  outcomes: string[];
  /** How many different people must agree. */
  people: number;
  /** A member of this group settles a disagreement. */
  arbiterGroup?: string;
  /**
   * `approval`: a cancel, its deadline or an unwinding withdraws it. `binding`: only a decision ends it, and it is
   * asked again if its process ends without one. `notice`: nothing waits for it.
   */
  kind: 'approval' | 'binding' | 'notice';
}

/** One question to people, under the CorrelationID and a step. A decision and a withdrawal contend for this row. */
export interface Conversation {
  correlationId: string;
  step: string;
  topic: string;
  attempt: number;
  terms: Terms;
  factsDigest: string;
  state: 'open' | 'decided' | 'withdrawn';
  /** What the decision counted as, which may be `none`. */
  outcome: string | null;
  decision: seam.ProcessDecided | null;
  dueAt: Date;
  openedAt: Date;
  closedAt: Date | null;
}

export function topicOf(review: string, round: number | undefined): string {
  return round === undefined ? review : `${review}:${round}`;
}

/** Who may not answer. A notice decides nothing, so an operator may see to the repair of their own deposit. */
export function barredFrom({ kind }: Terms, initiator: string): string {
  return kind === 'notice' ? '' : initiator;
}
