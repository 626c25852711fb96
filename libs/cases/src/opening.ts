import type { seam } from '@countersign/contracts';
import { digestOfFacts, type SeamMessage } from '@countersign/seam';
import { v7 as orderedUuid } from 'uuid';
import { partiesOf } from './parties.js';
import { digestOfRequest, variablesOf } from './request.js';
import { whoDecides } from './reviewers.js';

/** What a saga's request becomes: a row of `cases`, and a review for the engine to start. */
export function openingOf(message: SeamMessage, request: seam.ProcessRequested) {
  const { correlationId, step } = message;
  const { model, factsJson, initiator, outcomes } = request;
  const facts = variablesOf(step, request);
  const instanceId = orderedUuid();
  return {
    message,
    row: {
      correlation_id: correlationId,
      step,
      instance_id: instanceId,
      request_digest: digestOfRequest(request),
      model,
      facts_json: factsJson,
      required_people: request.requiredPeople,
      arbiter_group: request.arbiterGroup || null,
      due_at: request.dueAt,
      parties: partiesOf(facts),
    },
    review: {
      instanceId,
      model,
      businessKey: correlationId,
      facts,
      terms: { initiator, outcomes, ...whoDecides(model) },
      origin: { correlationId, step, initiator, factsDigest: digestOfFacts(factsJson) },
    },
  };
}
