import type { Domains } from '@countersign/domain-catalogue';
import { parseInternalAccount } from '@countersign/money';
import type { PaymentSteps } from '@countersign/payment-sagas';
import type { Runs } from '@countersign/saga-host';
import { screeningSteps, type FindConversations } from '../screening/screening-steps.js';
import { answers } from './answers.js';
import { goingForward, type Circumstances, type Payment } from './going-forward.js';
import { creditedAccount, journalLines } from './journal-lines.js';

/** The payment's steps, each one call of one domain. They get CorrelationIDs, and find the rest on the rows. */
export function paymentSteps(
  domains: Domains,
  runs: Runs,
  retryTailMs: number,
  circumstances: Circumstances & { timeZone: string },
  conversationsOf: FindConversations,
): PaymentSteps {
  const { positionKeeping, risk, generalLedger } = domains;
  const forward = goingForward(runs, circumstances);

  return {
    reserveFunds: (input) =>
      forward(input, async (payments) => {
        const reservations = payments.map(
          ({ correlationId, input: { debtorAccount, creditAccount, amount, payer } }) => {
            return { correlationId, debtorAccount, creditAccount, amount, initiator: payer, retryTailMs };
          },
        );
        return answers((await positionKeeping.initiateReservation({ reservations })).outcomes);
      }),
    releaseFunds: async (input) => answers((await positionKeeping.controlReservation(input)).outcomes),

    assessRisk: (input) =>
      forward(input, async (going) => {
        const payments = going.map(({ correlationId, input: order }) => {
          const { debtorAccount, creditorAccount, creditorAgent, amount } = order;
          return { correlationId, debtorAccount, creditorAccount, creditorAgent, amount };
        });
        const { timeZone } = circumstances;
        const { verdicts } = await risk.evaluateFraudEvaluationAssessment({ payments, timeZone });
        return answers(verdicts, ({ referred }) => (referred ? 'referred' : 'passed'));
      }),
    noteApproval: async (input) => answers((await risk.updateFraudEvaluationAssessment(input)).outcomes),
    giveBackLimit: async (input) => answers((await risk.controlFraudEvaluationAssessment(input)).outcomes),

    ...screeningSteps(domains, forward, conversationsOf),

    postJournalEntry(input) {
      const { to } = input.args;
      const post = async (payments: Payment[]) => {
        const entries = payments.map(({ correlationId, input: order }) => ({
          correlationId,
          lines: journalLines(order, to),
        }));
        return answers((await generalLedger.captureFinancialBookingLog({ entries })).outcomes);
      };
      return forward(input, post, { blocking: to === 'blocked-funds' });
    },
    reverseJournalEntry: async (input) =>
      answers((await generalLedger.controlFinancialBookingLog(input)).outcomes),

    bookFunds(input) {
      const { to } = input.args;
      const blocking = to === 'blocked-funds';
      const book = async (payments: Payment[]) => {
        const bookings = payments.map(({ correlationId, input: order, deadlineAt }) => ({
          correlationId,
          creditAccount: creditedAccount(order, to),
          notAfter: blocking ? undefined : (deadlineAt ?? undefined),
        }));
        return answers((await positionKeeping.captureBooking({ bookings })).outcomes);
      };
      return forward(input, book, { lastChance: true, blocking });
    },
    async barBooking(input) {
      return answers((await positionKeeping.controlBooking(input)).outcomes, ({ bookedTo }) => {
        if (bookedTo === '') return 'barred';
        return {
          bookedTo:
            parseInternalAccount(bookedTo)?.purpose === 'blocked-funds' ? 'blocked-funds' : 'creditor',
        };
      });
    },
  };
}
