import type { Rule } from '../subject.js';
import { belongsInSaga } from './belongs-in-saga.js';
import { effectBeforeFirstCommit, effectRolledBack, effectWithoutKey } from './effects.js';
import { falseConcurrency } from './false-concurrency.js';
import { ignoredCondition } from './ignored-condition.js';
import { reviewByOnePerson, reviewSkipsApprover, reviewWithoutDecision } from './reviews.js';

export const RULES: Record<string, Rule> = {
  'effect-without-key': effectWithoutKey,
  'effect-before-first-commit': effectBeforeFirstCommit,
  'effect-rolled-back': effectRolledBack,
  'false-concurrency': falseConcurrency,
  'ignored-condition': ignoredCondition,
  'review-skips-approver': reviewSkipsApprover,
  'review-without-decision': reviewWithoutDecision,
  'review-by-one-person': reviewByOnePerson,
  'belongs-in-saga': belongsInSaga,
};
