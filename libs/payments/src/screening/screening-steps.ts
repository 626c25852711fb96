import type { Domains } from '@countersign/domain-catalogue';
import type { PaymentSteps } from '@countersign/payment-sagas';
import { Refusal } from '@countersign/runtime';
import type { Conversation } from '@countersign/saga-host';
import { PAYMENT } from '../orders/payment-saga.js';
import { answers } from '../steps/answers.js';
import type { Forward } from '../steps/going-forward.js';
import { agreeing, isToBeRemembered, roundOf } from './hit-decisions.js';
import { relationshipOf, screenedTexts } from './screened-texts.js';

export type FindConversations = (correlationIds: string[]) => Promise<Conversation[]>;

const GRPC_UNAVAILABLE = 14;

export function screeningSteps(
  { screening }: Domains,
  forward: Forward,
  conversationsOf: FindConversations,
): Pick<PaymentSteps, 'screenParties' | 'closeScreening'> {
  /** Every approval is followed by another round or by an unwinding, and both come through here. */
  async function rememberClearedHits(correlationIds: string[]): Promise<void> {
    for (const conversation of correlationIds.length > 0 ? await conversationsOf(correlationIds) : []) {
      const round = roundOf(conversation);
      if (round === undefined || !isToBeRemembered(conversation)) continue;
      await screening.initiateClearance({
        correlationId: conversation.correlationId,
        round,
        approvedBy: agreeing(conversation).map(({ subject }) => subject),
        approvedAt: conversation.closedAt ?? undefined,
      });
    }
  }

  /** Over gRPC, a missing list and a dead server fail alike, so the domain is asked which it was. */
  async function lacksAList(error: unknown): Promise<boolean> {
    const isUnavailable =
      error instanceof Refusal
        ? error.kind === 'unavailable'
        : (error as { code?: unknown }).code === GRPC_UNAVAILABLE;
    const lists = isUnavailable ? await screening.retrieveWatchlists({}).catch(() => undefined) : undefined;
    return lists !== undefined && lists.problems.length > 0;
  }

  return {
    screenParties: (input) =>
      forward<'clear' | 'hit' | 'no-list'>(input, async (going) => {
        const { round, waiting } = input.args;
        if (round > 1) await rememberClearedHits(going.map(({ correlationId }) => correlationId));
        const payments = going.map(({ correlationId, saga, input: order }) => ({
          correlationId,
          round,
          texts: screenedTexts(order),
          relationship: saga === PAYMENT ? relationshipOf(order) : undefined,
        }));
        try {
          const { verdicts } = await screening.evaluateRegulatoryComplianceAssessment({ payments });
          return answers(verdicts, ({ hit }) => (hit ? 'hit' : 'clear'));
        } catch (error) {
          if (waiting || !(await lacksAList(error))) throw error;
          return going.map(() => ({ value: 'no-list' }));
        }
      }),
    async closeScreening(input) {
      const { closures } = await screening.controlRegulatoryComplianceAssessment(input);
      await rememberClearedHits(input.correlationIds.filter((_, at) => closures[at]?.roundsWithAHit.length));
      return answers(closures, ({ roundsWithAHit }) => ({ roundsWithAHit }));
    },
  };
}
