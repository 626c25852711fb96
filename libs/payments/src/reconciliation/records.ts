import type { domain, generalLedger, positionKeeping, risk, screening } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';

/** What the four domains hold under one CorrelationID. */
export interface Records {
  reservation?: positionKeeping.Reservation;
  risk?: risk.FraudEvaluationAssessment;
  screening?: screening.RegulatoryComplianceAssessment;
  journal?: generalLedger.FinancialBookingLog;
}

const PAGE = 2_000;

/** Every record after one CorrelationID and up to another (or to the end), whether or not a saga accounts for it. */
export async function recordsBetween(
  domains: Domains,
  after: string,
  upTo: string,
): Promise<Map<string, Records>> {
  const found = new Map<string, Records>();

  async function collect<Kind extends keyof Records>(
    kind: Kind,
    fetch: (request: { selection: domain.Selection }) => Promise<NonNullable<Records[Kind]>[]>,
  ): Promise<void> {
    for (let from: string | undefined = after; from !== undefined;) {
      const page = await fetch({ selection: { correlationIds: [], after: from, upTo, limit: PAGE } });
      for (const record of page)
        found.set(record.correlationId, { ...found.get(record.correlationId), [kind]: record });
      from = page[PAGE - 1]?.correlationId;
    }
  }

  const { positionKeeping, risk, screening, generalLedger } = domains;
  await Promise.all([
    collect('reservation', async (range) => (await positionKeeping.retrieveReservation(range)).reservations),
    collect('risk', async (range) => (await risk.retrieveFraudEvaluationAssessment(range)).assessments),
    collect(
      'screening',
      async (range) => (await screening.retrieveRegulatoryComplianceAssessment(range)).assessments,
    ),
    collect('journal', async (range) => (await generalLedger.retrieveFinancialBookingLog(range)).logs),
  ]);
  return found;
}
