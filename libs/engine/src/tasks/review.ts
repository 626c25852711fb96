import type { JsonObject } from '@countersign/bpmn';

/** The terms on which a saga asked for an instance. The engine holds to them, whatever the model says. */
export interface ReviewTerms {
  initiator: string;
  outcomes: string[];
  /** If set, only members of this group work on its tasks. */
  reviewers: string | null;
  barredGroups: string[];
}

export interface Review extends ReviewTerms {
  votes: Vote[];
}

export interface Vote {
  taskId: string;
  taskName: string | null;
  subject: string;
  groups: string[];
  decision: string;
  reason: string;
  /** The variables that the person set to true with this decision. */
  ticked: string[];
  at: string;
}

/** The model says which decision stands, but it can only choose among those that a person gave. */
export function outcomeOf({ votes }: Review, variables: JsonObject = {}): string | undefined {
  return votes.find(({ decision }) => decision === variables.decision)?.decision;
}
