import type { NewPayment } from '@countersign/client';
import { generalLedger as ledger, type domain } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { ApplicationFailure } from '@temporalio/common';

type Step = (payment: NewPayment) => Promise<void>;
type Undo = (correlationId: string) => Promise<void>;

export type TutorialActivities = Record<'reserve' | 'assess' | 'screen' | 'post' | 'book', Step> &
  Record<'release' | 'giveBack' | 'reverse', Undo>;

export function tutorialActivities({
  positionKeeping,
  risk,
  screening,
  generalLedger,
}: Domains): TutorialActivities {
  return {
    async reserve({ correlationId, debtorAccount, amount }) {
      const reservations = [
        { correlationId, debtorAccount, amount, initiator: '', creditAccount: '', retryTailMs: 0 },
      ];
      accepted((await positionKeeping.initiateReservation({ reservations })).outcomes);
    },
    async assess({ correlationId, debtorAccount, amount }) {
      const payments = [{ correlationId, debtorAccount, amount }];
      accepted((await risk.evaluateFraudEvaluationAssessment({ payments })).verdicts);
    },
    async screen({ correlationId, creditorName }) {
      const payments = [{ correlationId, round: 1, texts: [{ field: 'creditorName', text: creditorName }] }];
      accepted((await screening.evaluateRegulatoryComplianceAssessment({ payments })).verdicts);
    },
    async post({ correlationId, debtorAccount, creditorAccount, amount }) {
      const lines = [
        { accountId: debtorAccount, direction: ledger.Direction.DEBIT, amount },
        { accountId: creditorAccount, direction: ledger.Direction.CREDIT, amount },
      ];
      accepted(
        (await generalLedger.captureFinancialBookingLog({ entries: [{ correlationId, lines }] })).outcomes,
      );
    },
    async book({ correlationId, creditorAccount }) {
      const bookings = [{ correlationId, creditAccount: creditorAccount, notAfter: undefined }];
      accepted((await positionKeeping.captureBooking({ bookings })).outcomes);
    },
    release: async (id) =>
      accepted((await positionKeeping.controlReservation({ correlationIds: [id] })).outcomes),
    giveBack: async (id) =>
      accepted((await risk.controlFraudEvaluationAssessment({ correlationIds: [id] })).outcomes),
    reverse: async (id) =>
      accepted((await generalLedger.controlFinancialBookingLog({ correlationIds: [id] })).outcomes),
  };
}

function accepted([outcome]: domain.Outcome[]): void {
  if (outcome?.refusal) throw ApplicationFailure.nonRetryable(outcome.refusal.reasonCode);
}
