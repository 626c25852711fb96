import { createHash } from 'node:crypto';
import { isJsonObject, whyUnstorable, type JsonObject } from '@countersign/bpmn';
import type { seam } from '@countersign/contracts';
import { plainText } from '@countersign/runtime';
import { Unhandleable } from '@countersign/seam';
import { z } from 'zod';

/** Variables that the engine or the reviewers set. */
const RESERVED = ['review', 'decision', 'reason'];

const optionalName = plainText(255).or(z.literal(''));

const terms = z.object({
  model: plainText(255),
  initiator: optionalName,
  requiredPeople: z.int().min(1),
  outcomes: z.array(plainText(255).refine((outcome) => outcome !== 'none', 'must not be "none"')).min(1),
  arbiterGroup: optionalName,
  dueAt: z.date().min(0).max(new Date('9999-01-01')).optional(),
});

/** The sealed variables of a review: the saga's facts, and its terms as `review`. Throws if it cannot be run. */
export function variablesOf(step: string, request: seam.ProcessRequested): JsonObject {
  const parsed = terms.safeParse(request);
  if (!parsed.success) throw new Unhandleable(`The request is not valid: ${z.prettifyError(parsed.error)}`);
  const facts = parseJson(request.factsJson);
  if (!isJsonObject(facts)) throw new Unhandleable('Its facts are not a JSON object.');
  for (const [name, value] of Object.entries(facts)) {
    const flaw = RESERVED.includes(name)
      ? 'has a name that is kept for the review'
      : whyUnstorable(name, value);
    if (flaw) throw new Unhandleable(`The fact "${name.slice(0, 100)}" ${flaw}.`);
  }
  const { model, dueAt, ...rest } = parsed.data;
  return { ...facts, review: { ...rest, step, dueAt: dueAt?.toISOString() ?? null } };
}

/** Equal for a request and its retries. The deadline is left out, since a retry may work it out afresh. */
export function digestOfRequest(request: seam.ProcessRequested): string {
  const { model, factsJson, initiator, requiredPeople, outcomes, arbiterGroup } = request;
  const content = [model, factsJson, initiator, requiredPeople, outcomes, arbiterGroup];
  return createHash('sha256').update(JSON.stringify(content)).digest('base64url');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
