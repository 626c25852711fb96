import { HIT_REVIEW, REFERRAL_REVIEW, RELEASE_REVIEW, RETURN_REVIEW } from '@countersign/payment-sagas';
import { whyNotCounted, type Conversation, type Run } from '@countersign/saga-host';
import { RELEASE, RETURN } from '../follow-ups/follow-up.js';
import { PAYMENT } from '../orders/payment-saga.js';
import type { Finding } from './ended-run.js';
import type { Records } from './records.js';

type DecisionOn = (topic: string) => string | undefined;

/** No money moved, and no hit ended, without a decision by enough people. */
export function* checkDecisions(
  run: Run,
  { screening, risk }: Records,
  conversations: Conversation[],
): Generator<Finding> {
  const { saga, status, initiator } = run;
  // The people are counted again, from the decision as it arrived.
  const decisionOn: DecisionOn = (topic) =>
    conversations.find(
      (c) => c.topic === topic && c.decision && whyNotCounted(c.decision, c, initiator) === undefined,
    )?.decision?.outcome;
  const rounds = screening?.rounds ?? [];
  const hits = rounds.filter(({ matches }) => matches.length > 0).map(({ round }) => round);

  if (saga === RELEASE && status === 'settled') yield* checkRelease(rounds.length, hits, decisionOn);
  if (saga !== PAYMENT && saga !== RETURN) return;

  const decisions = hits.map((round) => decisionOn(`${HIT_REVIEW}:${round}`));
  if (decisions.includes(undefined))
    yield ['review', `It is ${status}, but a hit has no decision by enough people.`];
  if (decisions.includes('block') !== (status === 'blocked')) {
    yield ['review', `It is ${status}, but people ${status === 'blocked' ? 'did not block' : 'blocked'} it.`];
  }
  const moved = status === 'settled' || status === 'blocked';
  if (saga === RETURN && moved && decisionOn(RETURN_REVIEW) !== 'approve')
    yield ['review', `It is ${status}, but two people did not approve the return.`];
  if (status !== 'settled') return;

  if (decisions.includes('reject')) yield ['review', 'It is settled, but people rejected it.'];
  const referred = risk?.referred ?? false;
  if (referred && decisionOn(REFERRAL_REVIEW) !== 'approve')
    yield ['review', 'It is settled, but its referral was not approved.'];
  if (rounds.length !== hits.length + (referred ? 2 : 1)) {
    yield ['screening', 'It is settled, but was not screened clear at first or after each approval.'];
  }
}

/** Its people approve what the first round found, and then each new match. The last round finds nothing new. */
function* checkRelease(rounds: number, hits: number[], decisionOn: DecisionOn): Generator<Finding> {
  const shown = new Set([1, ...hits]);
  if ([...shown].some((round) => decisionOn(`${RELEASE_REVIEW}:${round}`) !== 'approve'))
    yield ['review', 'It is settled, but two people did not approve the release, with each of its matches.'];
  if (rounds !== shown.size + 1)
    yield ['screening', 'It is settled, but was not screened after each approval.'];
}
