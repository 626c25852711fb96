import { hash } from 'node:crypto';
import { Refusal, correlationId as correlationIdSchema, parseOrRefuse } from '@countersign/runtime';
import { currentTrace } from '@countersign/telemetry';
import stableStringify from 'safe-stable-stringify';
import { z } from 'zod';
import type { NewRun } from './runs/run.js';
import type { SagaDefinition, Starter } from './saga-definition.js';

export interface Origin {
  correlationId: unknown;
}

/** A well-formed request to start a saga. */
export interface SagaRequest extends Pick<NewRun, 'correlationId' | 'initiator' | 'digest' | 'trace'> {
  definition: SagaDefinition;
  starter: Starter;
  content: unknown;
}

const origin = z.object({ correlationId: correlationIdSchema });

/** Throws a `Refusal` that names the field. */
export function requestOf(
  definition: SagaDefinition,
  starter: Starter,
  from: Origin,
  sent: unknown,
): SagaRequest {
  const { correlationId } = parseOrRefuse(origin, from);
  const content = definition.parse(sent);
  return {
    definition,
    starter,
    content,
    correlationId,
    initiator: 'caller' in starter ? starter.caller.subject : `model:${starter.model}`,
    digest: digestOfRequest(content),
    trace: currentTrace() ?? null,
  };
}

export function digestOfRequest(content: unknown): string {
  return hash('sha256', stableStringify([content]), 'base64url');
}

export async function acceptRun(request: SagaRequest, now: Date): Promise<NewRun> {
  const { definition, starter, content, ...identity } = request;
  const { input, deadlineMs } = await definition.accept(content, starter);
  return {
    ...identity,
    saga: definition.name,
    input,
    plan: definition.plan ?? null,
    askingStep: null,
    deadlineAt: deadlineMs === undefined ? null : new Date(now.getTime() + deadlineMs),
    batchId: null,
    batchPosition: null,
    startAt: null,
    createdAt: now,
  };
}

export function isRepeatOf(run: NewRun, { definition, initiator, digest }: SagaRequest): boolean {
  return (
    run.saga === definition.name && run.initiator === initiator && run.digest === digest && !run.askingStep
  );
}

export function parseJson(inputJson: string): unknown {
  try {
    return JSON.parse(inputJson);
  } catch {
    throw Refusal.ofField('invalid', 'inputJson', 'must be JSON');
  }
}
