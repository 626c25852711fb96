import { setTimeout as sleep } from 'node:timers/promises';
import type { domain, generalLedger, positionKeeping, risk, screening } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { selectionOf } from '@countersign/domain-kit';
import { log } from '@countersign/runtime';

/** What the four domains hold under one CorrelationID. */
export interface Records {
  reservation?: positionKeeping.Reservation;
  risk?: risk.FraudEvaluationAssessment & { assessedAt?: Date; givenBackAt?: Date; refusalCode?: string };
  screening?: Omit<screening.RegulatoryComplianceAssessment, 'rounds'> & {
    rounds: (screening.Round & { screenedAt?: Date })[];
    closedAt?: Date;
  };
  journal?: generalLedger.FinancialBookingLog;
}

type Fetch<Kind extends keyof Records> = (
  domains: Domains,
  request: { selection: domain.Selection },
) => Promise<NonNullable<Records[Kind]>[]>;

const SOURCES: { [Kind in keyof Required<Records>]: { name: string; fetch: Fetch<Kind> } } = {
  reservation: {
    name: 'Position Keeping',
    fetch: async (domains, request) =>
      (await domains.positionKeeping.retrieveReservation(request)).reservations,
  },
  risk: {
    name: 'Risk',
    fetch: async (domains, request) =>
      (await domains.risk.retrieveFraudEvaluationAssessment(request)).assessments,
  },
  screening: {
    name: 'Screening',
    fetch: async (domains, request) =>
      (await domains.screening.retrieveRegulatoryComplianceAssessment(request)).assessments,
  },
  journal: {
    name: 'General Ledger',
    fetch: async (domains, request) =>
      (await domains.generalLedger.retrieveFinancialBookingLog(request)).logs,
  },
};

const PAGE = 2_000;
const PATIENCE_MS = 5_000;

/** One saga's records. People ask for them most during an outage, so a domain that does not answer is only named. */
export async function recordsOf(
  domains: Domains,
  correlationId: string,
): Promise<{ records: Records; unreachable: string[] }> {
  const selection = selectionOf([correlationId]);
  const records: Records = {};
  const unreachable: string[] = [];
  await Promise.all(
    Object.entries(SOURCES).map(async ([kind, { name, fetch }]) => {
      const answer = fetch(domains, { selection }).catch((err: unknown) =>
        log.warn({ err }, `${name} did not answer`),
      );
      const found = await Promise.race([answer, sleep(PATIENCE_MS, undefined, { ref: false })]);
      if (found) Object.assign(records, { [kind]: found[0] });
      else unreachable.push(name);
    }),
  );
  return { records, unreachable: unreachable.sort() };
}

/** Every record after one CorrelationID and up to another (or to the end), whether or not a saga accounts for it. */
export async function recordsBetween(
  domains: Domains,
  after: string,
  upTo: string,
): Promise<Map<string, Records>> {
  const found = new Map<string, Records>();
  await Promise.all(
    Object.entries(SOURCES).map(async ([kind, { fetch }]) => {
      for (let from: string | undefined = after; from !== undefined;) {
        const page: { correlationId: string }[] = await fetch(domains, {
          selection: { correlationIds: [], after: from, upTo, limit: PAGE },
        });
        for (const record of page)
          found.set(record.correlationId, { ...found.get(record.correlationId), [kind]: record });
        from = page[PAGE - 1]?.correlationId;
      }
    }),
  );
  return found;
}
