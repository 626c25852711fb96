import type { Customers } from '../actors/customers.js';
import type { People } from '../actors/people.js';
import { broken } from './broken.js';
import { counts, decisionOn, hitsOf, type Observation, type RunRow } from './observe.js';

const BLOCKED_FUNDS = 'internal:blocked-funds:EUR';

/** What must hold after every move, in the worst of the storm too. */
export class Watch {
  private before: Observation | undefined;
  /** By CorrelationID: who was on the watchlist when its last approval reached the saga. */
  private readonly listedAtApproval = new Map<string, string[]>();

  constructor(
    private readonly people: People,
    private readonly customers: Customers,
  ) {}

  check(seen: Observation): void {
    if (seen.net !== 0) broken('money is conserved', `The positions come to ${seen.net} cents.`);
    this.checkConversations(seen);
    for (const run of seen.runs) {
      const earlier = this.before?.runs.find(({ id }) => id === run.id);
      if (earlier?.ended && (!run.ended || run.status !== earlier.status || run.reason !== earlier.reason)) {
        broken('a final status is final', `${run.id} was ${earlier.status}, and is now ${run.status}.`);
      }
      checkHits(seen, run);
      if (run.funds === this.customers.orderOf(run.id).to) this.checkPaid(seen, run);
      if (run.ended) this.checkEnding(seen, run);
    }
    this.before = seen;
  }

  private checkConversations({ conversations, runs }: Observation): void {
    for (const conversation of conversations) {
      const { id, step, state, outcome } = conversation;
      const earlier = this.before?.conversations.find((row) => row.id === id && row.step === step);
      if (earlier && earlier.state !== 'open' && (state !== earlier.state || outcome !== earlier.outcome)) {
        broken(
          'the first answer stands',
          `${id} ${step} went from ${earlier.outcome ?? earlier.state} to ${outcome ?? state}.`,
        );
      }
      if (counts(conversation) && outcome !== this.people.verdict(id, step)) {
        broken(
          'people decide',
          `${id} ${step} counted as ${outcome ?? ''}, which its people did not decide.`,
        );
      }
      if (outcome === 'approve' && earlier?.outcome !== 'approve')
        this.listedAtApproval.set(id, [...this.customers.listed]);

      const run = runs.find((row) => row.id === id);
      if (state === 'open' && (run?.ended || (run?.unwinding && step === 'risk-referral'))) {
        broken(
          'no needless review',
          `${id} ${step} is open, though its saga ${run.ended ? 'has ended' : 'is unwinding'}.`,
        );
      }
    }
  }

  /** The creditor has the money. */
  private checkPaid(seen: Observation, run: RunRow): void {
    const { saga, euros, parties } = this.customers.orderOf(run.id);
    if (saga === 'payment' && euros >= 10_000 && decisionOn(seen, run.id, 'risk-referral') !== 'approve') {
      broken('people decide', `${run.id} was paid, though nobody approved its referral.`);
    }
    const cleared = hitsOf(seen, run).flatMap(({ decision, matches }) =>
      decision === 'approve' ? matches : [],
    );
    const listed = this.listedAtApproval.get(run.id) ?? this.customers.listed.slice(0, 1);
    const missed = parties.find(
      (name) => listed.includes(name) && !cleared.some(({ entryId }) => entryId === name),
    );
    if (missed) broken('no listed party is paid unseen', `${run.id} was paid, but nobody cleared ${missed}.`);
  }

  private checkEnding(seen: Observation, run: RunRow): void {
    const { id, status, reason, funds } = run;
    const { to, cancelled, deadlineMs } = this.customers.orderOf(id);
    const expected = { settled: to, blocked: BLOCKED_FUNDS }[status] ?? 'free';
    if (funds !== expected)
      broken('the status tells where the money is', `${id} is ${status}, but its funds are: ${funds}.`);

    const onHits = hitsOf(seen, run).map(({ decision }) => decision);
    const referral = seen.conversations.find((row) => row.id === id && row.step === 'risk-referral');
    const approved = referral?.outcome === 'approve';
    const causes: Record<string, boolean> = {
      settled: true,
      blocked: onHits.includes('block'),
      'cancelled CUST': cancelled === true,
      'rejected AB03': deadlineMs !== undefined,
      'rejected AM04': run.rounds.length === 0,
      'rejected AM14': run.rounds.length === 0,
      // Neither an outage nor the review's deadline undoes an approval that reached the row first.
      'rejected FF10': !approved,
      'rejected MS03': onHits.includes('reject') || !approved,
    };
    if (!causes[endingOf(run)])
      broken('an ending has its cause', `${id} is ${status} (${reason ?? 'no reason'}) without cause.`);
  }
}

export function endingOf({ status, reason }: RunRow): string {
  return reason === null ? status : `${status} ${reason}`;
}

function checkHits(seen: Observation, run: RunRow): void {
  const { id, funds } = run;
  const hits = hitsOf(seen, run);
  for (const { round, decision = 'undecided' } of hits) {
    const allowed = { undecided: ['held'], block: ['held', BLOCKED_FUNDS], reject: ['held', 'free'] }[
      decision
    ];
    if (allowed && !allowed.includes(funds)) {
      broken(
        "only a decision frees a hit's funds",
        `The hit of ${id} in round ${round} stands at "${decision}", but its funds are: ${funds}.`,
      );
    }
  }
  const matches = hits.flatMap((hit) => hit.matches.map(({ field, entryId }) => `${field} ${entryId}`));
  if (new Set(matches).size < matches.length)
    broken('no needless review', `One match of ${id} was a hit twice.`);
}
