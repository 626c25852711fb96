import type { Caller } from '@countersign/auth';
import { generalLedger, type timelines } from '@countersign/contracts';
import type { Queryable } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import { Refusal, correlationId as correlationIdSchema } from '@countersign/runtime';
import { mayRead, workflowOf, type Run, type SagaHost } from '@countersign/saga-host';
import { followUpsOf } from '../follow-ups/follow-up-store.js';
import { isFollowUp } from '../follow-ups/follow-up.js';
import { recordsOf } from '../reconciliation/records.js';
import { isStaff } from '../staff.js';
import { entriesOf } from './entries.js';
import { explain, type Situation } from './explain.js';
import { movesMoney } from './steps.js';

export type Timeline = timelines.Timeline;

const NO_RECORDS = { records: {}, unreachable: [] };

/** What has happened to a saga and what it waits for, from its row and from what each domain has recorded. */
export class Timelines {
  constructor(
    private readonly db: Queryable,
    private readonly host: SagaHost,
    private readonly domains: Domains,
    private readonly time: Pick<Situation, 'retryTailMs' | 'timeZone'> & { clock: () => Date },
  ) {}

  async read(caller: Caller, correlationId: string): Promise<Timeline> {
    const run = await this.find(caller, correlationId);
    // Nothing that could tell a hit from a referral is even loaded for an outsider.
    const forStaff = isStaff(caller);
    const [{ records, unreachable }, conversations, attempts, paused = false] = await Promise.all([
      forStaff && movesMoney(run) ? recordsOf(this.domains, correlationId) : NO_RECORDS,
      forStaff ? this.host.conversations.of(this.db, correlationId) : [],
      followUpsOf(this.db, [run]),
      this.host.pause?.isOn(),
    ]);
    const entries = entriesOf(run, records, conversations);
    const followUps = attempts.filter(({ status }) => forStaff || status === 'settled');
    const inside = forStaff ? { entries, conversations, unreachable } : undefined;
    return {
      correlationId,
      saga: run.saga,
      status: run.status,
      reason: run.reason ?? undefined,
      workflowId: workflowOf(run),
      payment: isFollowUp(run) ? run.input.payment : undefined,
      explanation: explain({
        run,
        followUps,
        inside,
        paused,
        now: this.time.clock(),
        ...this.time,
      }),
      entries,
      journal: 'journal' in records ? journalOf(records.journal) : [],
      unreachable,
    };
  }

  private async find(caller: Caller, correlationId: string): Promise<Run> {
    const { runs, definitions } = this.host;
    const run = correlationIdSchema.safeParse(correlationId).success
      ? await runs.find(correlationId)
      : undefined;
    if (run && mayRead(await definitions.named(run.saga), caller, run)) return run;
    throw new Refusal('not-found', 'There is nothing under that CorrelationID, or it is not yours to see.');
  }
}

function journalOf(log: generalLedger.FinancialBookingLog | undefined): timelines.PostedEntry[] {
  const entry = (kind: string, at: Date | undefined, lines: generalLedger.Line[] = []) => ({
    kind,
    at,
    lines: lines.map(({ accountId, direction, amount }) => ({
      accountId,
      direction: direction === generalLedger.Direction.DEBIT ? 'debit' : 'credit',
      amount,
    })),
  });
  return [
    entry('posting', log?.postedAt, log?.posting),
    entry('reversal', log?.reversedAt, log?.reversal),
  ].filter(({ lines }) => lines.length > 0);
}
