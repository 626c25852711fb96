import { isLeftByContractTest } from '@countersign/contract-suite';
import type { Queryable } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import type { Conversation, Run, SagaHost } from '@countersign/saga-host';
import { isFollowUp } from '../follow-ups/follow-up.js';
import { movesMoney } from '../timeline/steps.js';
import { checkEnded } from './ended-run.js';
import { checkFollowUp } from './follow-ups.js';
import { checkProcesses, type TaskSide } from './processes.js';
import { recordsBetween, type Records } from './records.js';

export interface Break {
  check: string;
  /** A CorrelationID, an account or a currency. */
  subject: string;
  detail: string;
}

export interface Reconciliation {
  whole: boolean;
  /** The first thousand. */
  breaks: Break[];
  checked: { ended: number; unfinished: number };
}

const PAGE = 1_000;
const MAX_BREAKS = 1_000;
/** Before this, a saga's workflow may still be starting. */
const STARTING_MS = 10_000;
/** The same for all that a pause held back. */
const RESUMING_MS = 60_000;

/**
 * Checks the invariants, and is safe under load, though no two domains can be read at one instant. Each domain
 * checks its totals against its own records; and each ended saga's records, which no longer change, are compared
 * across domains. Together these show that each position equals its ledger balance, sagas in flight aside.
 */
export async function reconcile(
  db: Queryable,
  host: SagaHost,
  domains: Domains,
  taskSide?: TaskSide,
): Promise<Reconciliation> {
  const breaks = await checkTotals(domains);
  if (taskSide) breaks.push(...(await checkProcesses(host.conversations, taskSide)).slice(0, MAX_BREAKS));
  const checked = { ended: 0, unfinished: 0 };

  for (let after: string | undefined = ''; after !== undefined && breaks.length < MAX_BREAKS;) {
    // The rows first: whatever had ended by then has all of its records by now.
    const runs = await host.runs.page('all', after, PAGE);
    const upTo: string | undefined = runs[PAGE - 1]?.correlationId;
    const records = await recordsBetween(domains, after, upTo ?? '');
    const talkative = runs.filter((run) => run.hasConversations).map((run) => run.correlationId);
    const conversations = await host.conversations.of(db, ...talkative);

    const ended = runs.filter(({ endedAt }) => endedAt);
    for (const run of ended) {
      const subject = run.correlationId;
      const own = run.hasConversations
        ? conversations.filter(({ correlationId }) => correlationId === subject)
        : [];
      breaks.push(...checkClosed(run, own));
      if (!movesMoney(run)) continue;
      const findings = [...checkEnded(run, records.get(subject) ?? {}, own)];
      if (isFollowUp(run)) findings.push(...(await checkFollowUp(db, run)));
      breaks.push(...findings.map(([check, detail]) => ({ check, subject, detail })));
    }
    for (const { correlationId } of runs) records.delete(correlationId);
    breaks.push(...(await checkStrays(host, records)), ...(await checkWorkflows(host, runs)));

    checked.ended += ended.length;
    checked.unfinished += runs.length - ended.length;
    after = upTo;
  }
  return { whole: breaks.length === 0, breaks: breaks.slice(0, MAX_BREAKS), checked };
}

async function checkTotals({ positionKeeping, risk, generalLedger }: Domains): Promise<Break[]> {
  const [{ totals }, positions, limits] = await Promise.all([
    generalLedger.retrieveTrialBalance({}),
    positionKeeping.evaluateFinancialPositionLog({}),
    risk.evaluateLimitUsage({}),
  ]);
  return [
    ...totals
      .filter(({ debits, credits }) => debits?.value !== credits?.value)
      .map(({ debits, credits }) => ({
        check: 'trial-balance',
        subject: debits?.currency ?? '',
        detail: `Debits come to ${debits?.value ?? ''}, and credits to ${credits?.value ?? ''}.`,
      })),
    ...positions.discrepancies.map(({ accountId, detail }) => ({
      check: 'position',
      subject: accountId,
      detail,
    })),
    ...limits.discrepancies.map(({ accountId, detail }) => ({ check: 'limit', subject: accountId, detail })),
  ];
}

function checkClosed({ correlationId: subject, status }: Run, conversations: Conversation[]): Break[] {
  return conversations
    .filter(({ state }) => state === 'open')
    .map(({ step }) => ({
      check: 'review',
      subject,
      detail: `It is ${status}, but its review ${step} is open.`,
    }));
}

/** Records that were not among the page's sagas. Most belong to sagas that have been accepted since. */
async function checkStrays(host: SagaHost, records: Map<string, Records>): Promise<Break[]> {
  const correlationIds = [...records].flatMap(([id, { reservation, journal }]) => {
    const named = (journal?.posting ?? []).map(({ accountId }) => accountId);
    if (reservation) named.push(reservation.debtorAccount, reservation.bookedTo);
    return isLeftByContractTest(id, named) ? [] : id;
  });
  const runs = await Promise.all(correlationIds.map((id) => host.runs.read(id)));
  return correlationIds
    .filter((_, index) => !runs[index])
    .map((subject) => ({
      check: 'stray-record',
      subject,
      detail: 'A domain has a record of it, but no saga does.',
    }));
}

async function checkWorkflows(host: SagaHost, runs: Run[]): Promise<Break[]> {
  const unfinished = runs.filter(
    ({ endedAt, createdAt }) => !endedAt && Date.now() - createdAt.getTime() > STARTING_MS,
  );
  const missing = await host.workflows.missing(unfinished);
  const resumedAt = missing.length > 0 ? (await host.pause?.state())?.at : undefined;
  if (resumedAt !== undefined && Date.now() - Date.parse(resumedAt) < RESUMING_MS) return [];
  const now = await Promise.all(missing.map(({ correlationId }) => host.runs.find(correlationId)));
  return missing
    .filter((_, index) => !now[index]?.endedAt)
    .map(({ correlationId }) => ({
      check: 'workflow',
      subject: correlationId,
      detail: 'It is unfinished, but has no running workflow.',
    }));
}
