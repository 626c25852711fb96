import { Roles } from '@countersign/auth';
import type { ReviewTerms } from '@countersign/engine';

/** The reviews that come with the product, and the group that decides each. No version of a model can change it. */
export const REVIEWERS: ReadonlyMap<string, string> = new Map([
  ['sanctions-review', Roles.compliance],
  ['risk-review', Roles.compliance],
  ['return-review', Roles.compliance],
  ['release-review', Roles.compliance],
  ['saga-repair', Roles.operators],
]);

/** Any other review is decided by those whom its model names. Operators decide only what is theirs. */
export function whoDecides(model: string): Pick<ReviewTerms, 'reviewers' | 'barredGroups'> {
  const reviewers = REVIEWERS.get(model) ?? null;
  return { reviewers, barredGroups: reviewers === Roles.operators ? [] : [Roles.operators] };
}
