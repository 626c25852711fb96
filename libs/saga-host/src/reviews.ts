import type { HostActivities } from '@countersign/saga';
import { topicOf, type Terms } from './conversations/conversation.js';
import type { Conversations } from './conversations/conversations.js';
import { nextMove } from './conversations/next-move.js';
import type { Definitions } from './declared/definitions.js';
import type { LockedRuns } from './runs/locked-runs.js';
import type { Runs } from './runs/runs.js';

type ReviewState = Awaited<ReturnType<HostActivities['checkReview']>>;

/** News wakes a workflow. This is only the safety net, and each look adds to its history. */
const LONGEST_WAIT_MS = 12 * 3_600_000;
export const REPAIR: Terms = { model: 'saga-repair', outcomes: ['acknowledged'], people: 1, kind: 'notice' };
const REPAIR_DUE_MS = 3_600_000;

/** How a saga asks people. */
export class Reviews {
  constructor(
    private readonly lockedRuns: LockedRuns,
    private readonly runs: Runs,
    private readonly conversations: Conversations,
    private readonly definitions: Definitions,
    private readonly clock: () => Date,
  ) {}

  async check(correlationId: string, name: string, round: number | undefined): Promise<ReviewState> {
    const accepted = await this.runs.accepted(correlationId);
    const review = this.definitions.ofRun(accepted).review(accepted, name, round);
    const { model, outcomes, people, arbiterGroup, kind } = review;
    const terms = { model, outcomes, people, arbiterGroup, kind };
    const topic = topicOf(name, round);

    const look = (facts?: object) =>
      this.lockedRuns.with(correlationId, (tx, run, conversations): ReviewState | undefined => {
        const now = this.clock();
        const news = {
          cancelRequested: run.cancelRequested,
          pastDeadline: run.deadlineAt !== null && now >= run.deadlineAt,
        };
        const ofTopic = conversations.filter((conversation) => conversation.topic === topic);
        const move = nextMove(run, kind, ofTopic.at(-1), now);
        switch (move.kind) {
          case 'answer':
            return { outcome: move.outcome, ...news };
          case 'withdraw':
            this.conversations.withdraw(tx, run, ofTopic, move.reason);
            return { outcome: 'withdrawn', ...news };
          case 'wait':
            return waitUntil(move.until, now);
          case 'ask': {
            if (!facts) return undefined;
            const sagasDeadline = (kind === 'approval' ? run.deadlineAt?.getTime() : undefined) ?? Infinity;
            const dueAt = new Date(Math.min(now.getTime() + review.deadlineMs, sagasDeadline));
            this.conversations.open(tx, run, { topic, attempt: move.attempt, terms, facts, dueAt });
            this.runs.setStatus(tx, run, 'in_review');
            return waitUntil(kind === 'approval' ? dueAt : undefined, now);
          }
        }
      });

    // The facts come from a domain, so they are fetched only when needed, and never under the lock.
    return (await look()) ?? ((await look(await review.facts())) as ReviewState);
  }

  raiseRepair(correlationId: string, step: string, since: Date): Promise<void> {
    const topic = `repair:${step}`;
    return this.lockedRuns.with(correlationId, (tx, run, conversations) => {
      const latest = conversations.findLast((conversation) => conversation.topic === topic);
      if (run.endedAt || latest?.state === 'open') return;
      const failure =
        'Every attempt has failed, and the saga keeps trying. Temporal Web shows the last error.';
      const facts = { correlationId, cause: 'stuck-step', saga: run.saga, step, since, failure };
      const dueAt = new Date(this.clock().getTime() + REPAIR_DUE_MS);
      this.conversations.open(tx, run, {
        topic,
        attempt: (latest?.attempt ?? 0) + 1,
        terms: REPAIR,
        facts,
        dueAt,
      });
    });
  }
}

function waitUntil(until: Date | undefined, now: Date): ReviewState {
  return {
    lookAgainInMs: Math.max(1, Math.min((until?.getTime() ?? Infinity) - now.getTime(), LONGEST_WAIT_MS)),
  };
}
