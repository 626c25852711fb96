import { isDeepStrictEqual } from 'node:util';
import type { seam } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { Alerts, Unhandleable } from '@countersign/seam';
import type { Conversations } from '../conversations/conversations.js';
import { whyNotCounted } from '../conversations/counting.js';
import type { LockedRuns } from '../runs/locked-runs.js';
import type { Runs } from '../runs/runs.js';

const markNews = sql('UPDATE run SET news_at = now() WHERE correlation_id = $1');

/** Takes people's decisions from the seam. */
export class Decisions {
  private readonly alerts: Alerts;

  constructor(
    db: Database,
    private readonly lockedRuns: LockedRuns,
    private readonly runs: Runs,
    private readonly conversations: Conversations,
  ) {
    this.alerts = new Alerts(db);
  }

  async apply(
    tx: Transaction,
    { correlationId, step }: { correlationId: string; step: string },
    decision: seam.ProcessDecided,
  ): Promise<void> {
    const [run, conversations] = await this.lockedRuns.lock(tx, correlationId);
    const conversation = conversations.find((candidate) => candidate.step === step);
    if (!run || !conversation) throw new Unhandleable('It answers a question that no saga has asked.');

    // Too late. The engine learns so from the withdrawal and from the saga's ending.
    if (conversation.state === 'withdrawn') return;
    if (conversation.state === 'decided') {
      if (isDeepStrictEqual(conversation.decision, decision)) return;
      const [first, second] = [conversation.outcome, decision.outcome.slice(0, 50)].map((text) =>
        JSON.stringify(text),
      );
      const detail = `A second decision, ${second ?? ''}, arrived. The first, ${first ?? ''}, stands.`;
      return this.alerts.raise(tx, { kind: 'conflicting-decision', correlationId, step, detail });
    }

    const flaw =
      decision.outcome === 'none' ? undefined : whyNotCounted(decision, conversation, run.initiator);
    if (flaw !== undefined) {
      const detail = `A decision was counted as none. ${flaw}`;
      await this.alerts.raise(tx, { kind: 'decision-refused', correlationId, step, detail });
      this.conversations.tellWithdrawn(tx, run, step, detail);
    }
    const outcome = flaw === undefined ? decision.outcome : 'none';
    this.conversations.decide(tx, conversation, outcome, decision);
    if (conversation.terms.kind === 'notice') return;
    tx.send(markNews, [correlationId]);
    if (outcome !== 'none') this.runs.setStatus(tx, run, 'processing');
  }
}
