import type { seam } from '@countersign/contracts';
import { HIT_REVIEW } from '@countersign/payment-sagas';
import type { Conversation } from '@countersign/saga-host';

/** The box in the sanctions review's form. */
const REMEMBER = 'remember';

/** The round of screening whose hit a conversation is about, if it is about one. */
export function roundOf({ topic }: Pick<Conversation, 'topic'>): number | undefined {
  return topic.startsWith(`${HIT_REVIEW}:`) ? Number(topic.slice(HIT_REVIEW.length + 1)) : undefined;
}

/** The votes of those whose last word was the outcome. */
export function agreeing({ outcome, decision }: Pick<Conversation, 'outcome' | 'decision'>): seam.Vote[] {
  const lastWords = new Map(decision?.votes.map((vote) => [vote.subject, vote]));
  return [...lastWords.values()].filter((vote) => vote.decision === outcome);
}

/** A clearance stands in for later reviews, so it takes as many people as one does, and none may have left the box empty. */
export function isToBeRemembered(conversation: Conversation): boolean {
  const votes = agreeing(conversation);
  return (
    conversation.outcome === 'approve' &&
    votes.length >= conversation.terms.people &&
    votes.every(({ ticked }) => ticked.includes(REMEMBER))
  );
}
