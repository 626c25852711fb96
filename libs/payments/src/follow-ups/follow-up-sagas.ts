import { Roles, hasRole, type Caller } from '@countersign/auth';
import type { Queryable } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import type { SagaDefinition } from '@countersign/saga-host';
import type { z } from 'zod';
import type { PaymentPolicy } from '../orders/payment-saga.js';
import { acceptRelease, acceptReturn } from './accept-follow-up.js';
import { releaseRequest, returnRequest } from './follow-up-requests.js';
import { FOLLOW_UP_MODELS, followUpReviews } from './follow-up-reviews.js';
import { paymentAndFollowUps, type PaymentAndFollowUps } from './follow-up-store.js';
import { asRequested } from './follow-up-view.js';
import { RELEASE, RETURN, type FollowUp, type FollowUpKind } from './follow-up.js';

const mayAsk = (caller: Caller) => hasRole(caller, Roles.operators, Roles.compliance);

/** The return and the release. */
export function followUpSagas(db: Queryable, domains: Domains, policy: PaymentPolicy): SagaDefinition[] {
  function saga<Request extends { payment: string }>(
    name: FollowUpKind,
    schema: z.ZodType<Request>,
    decide: (request: Request, found: PaymentAndFollowUps) => FollowUp,
  ): SagaDefinition<Request, FollowUp> {
    return {
      name,
      ownModels: [FOLLOW_UP_MODELS[name]],
      mayStart: mayAsk,
      mayRead: mayAsk,
      parse: (sent) => parseOrRefuse(schema, sent),
      async accept(request, starter) {
        // Behind a model there may be a person, whom nothing would then keep from approving their own request.
        if (!('caller' in starter)) throw new Refusal('forbidden', `A model may not ask for a ${name}.`);
        const found = await paymentAndFollowUps(db, request.payment);
        if (!found) throw Refusal.ofField('not-found', 'payment', 'is not the CorrelationID of a payment');
        return { input: decide(request, found) };
      },
      show: asRequested,
      review: followUpReviews(name, domains, policy),
      describe: ({ amount }) => ({
        summary: `A ${name} of ${amount.value} ${amount.currency}`,
        currency: amount.currency,
      }),
    };
  }

  return [saga(RETURN, returnRequest, acceptReturn), saga(RELEASE, releaseRequest, acceptRelease)];
}
