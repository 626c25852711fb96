import type { seam } from '@countersign/contracts';
import { barredFrom, type Conversation } from './conversation.js';

/** The saga takes nobody's word for an outcome: it counts the people. Returns undefined if the decision stands. */
export function whyNotCounted(
  { outcome, votes, factsDigest }: seam.ProcessDecided,
  { terms, factsDigest: asked }: Pick<Conversation, 'terms' | 'factsDigest'>,
  initiator: string,
): string | undefined {
  if (!terms.outcomes.includes(outcome)) return 'Its outcome is not one of those that were asked for.';
  if (factsDigest !== asked) return 'Its people were shown other facts than those that were sent.';

  // A person's last word counts, in the order in which they last spoke.
  const lastWords = votes.filter(
    (vote, index) =>
      vote.subject !== '' &&
      vote.subject !== barredFrom(terms, initiator) &&
      votes.findLastIndex(({ subject }) => subject === vote.subject) === index,
  );
  const agreeing = lastWords.filter(({ decision }) => decision === outcome).length;
  if (agreeing >= terms.people) return undefined;
  // An approval needs all of its people, so any one of them can withhold it.
  if (terms.kind === 'approval' && outcome === 'reject' && agreeing > 0) return undefined;

  const others = lastWords.slice(0, -1);
  const arbiter = lastWords.at(-1);
  const settled =
    terms.arbiterGroup !== undefined &&
    arbiter?.decision === outcome &&
    arbiter.groups.includes(terms.arbiterGroup) &&
    others.length >= terms.people &&
    new Set(others.map(({ decision }) => decision)).size > 1;
  return settled ? undefined : `It takes ${terms.people} different people, but has ${agreeing}.`;
}
