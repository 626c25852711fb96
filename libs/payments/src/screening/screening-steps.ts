import type { Domains } from '@countersign/domain-catalogue';
import type { PaymentSteps } from '@countersign/payment-sagas';
import { answers } from '../steps/answers.js';
import type { Forward } from '../steps/going-forward.js';

const SCREENED = ['creditorName', 'debtorHolder', 'creditorHolder', 'creditorAgent', 'remittance'] as const;

export function screeningSteps(
  { screening }: Domains,
  forward: Forward,
): Pick<PaymentSteps, 'screenParties' | 'closeScreening'> {
  return {
    screenParties: (input) =>
      forward(input, async (going) => {
        const payments = going.map(({ correlationId, input: order }) => ({
          correlationId,
          round: input.args.round,
          texts: SCREENED.flatMap((field) =>
            order[field] === undefined ? [] : { field, text: order[field] },
          ),
        }));
        const { verdicts } = await screening.evaluateRegulatoryComplianceAssessment({ payments });
        return answers(verdicts, ({ hit }) => (hit ? 'hit' : 'clear'));
      }),
    async closeScreening(input) {
      const { closures } = await screening.controlRegulatoryComplianceAssessment(input);
      return answers(closures, ({ roundsWithAHit }) => ({ roundsWithAHit }));
    },
  };
}
