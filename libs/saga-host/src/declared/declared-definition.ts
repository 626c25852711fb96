import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import type { SagaDefinition } from '../saga-definition.js';
import type { DeclarationRow } from './declaration.entity.js';

type JsonObject = Record<string, unknown>;

const MAX_INPUT_BYTES = 64 * 1024;
const MAX_DEPTH = 32;

/** What the host knows of a team's saga, from its declaration. */
export function declaredDefinition({
  name,
  owner,
  plan,
  inputSchema,
  startableBy,
}: Omit<DeclarationRow, 'declaredAt'>): SagaDefinition<object, object> {
  return {
    name,
    plan,
    mayStart: ({ subject }) => startableBy.includes(subject),
    mayRead: ({ subject }) => subject === owner,
    parse(sent) {
      requireStorable(sent, ['input']);
      if (Buffer.byteLength(JSON.stringify(sent ?? null)) > MAX_INPUT_BYTES) {
        throw Refusal.ofField('too-large', 'input', `must be at most ${MAX_INPUT_BYTES} bytes of JSON`);
      }
      const input = z
        .looseObject({})
        .pipe(z.fromJSONSchema(inputSchema as JsonObject) as z.ZodType<object, JsonObject>);
      return parseOrRefuse(z.object({ input }), { input: sent }).input;
    },
    accept: (input) => Promise.resolve({ input }),
    show: (input) => input,
    review({ correlationId, input }, review) {
      const planned = plan.filter((item) => 'approval' in item).find(({ approval }) => approval === review);
      if (!planned)
        throw new Error(`Expected the approval ${review} in the plan of ${name}, but found none.`);
      const { model, people, deadlineMs } = planned;
      const facts = () => Promise.resolve({ correlationId, cause: review, saga: name, input });
      return { model, people, deadlineMs, outcomes: ['approve', 'reject'], kind: 'approval', facts };
    },
    describe: () => ({ summary: `A declared saga: ${name}` }),
  };
}

/** Refuses what PostgreSQL could not store, and any number that JSON may already have rounded. */
export function requireStorable(value: unknown, path: string[]): void {
  const refuse = (message: string) =>
    Refusal.ofField('invalid', path.join('.').replace(/\p{C}/gu, '?'), message);
  if (path.length > MAX_DEPTH) throw refuse(`is nested more than ${MAX_DEPTH} deep`);
  if (typeof value === 'string' && /[\0\p{Cs}]/u.test(value))
    throw refuse('must not contain a NUL or a lone surrogate');
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw refuse('is too large to be exact as a number; send it as a string');
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    requireStorable(key, [...path, key]);
    requireStorable(member, [...path, key]);
  }
}
