import { StepError } from '@countersign/bpmn';
import type { seam } from '@countersign/contracts';
import { sql, type Transaction } from '@countersign/database';
import type { Engine } from '@countersign/engine';
import { Unhandleable, digestOfFacts, type SeamHandler, type SeamMessage } from '@countersign/seam';
import { v7 as orderedUuid } from 'uuid';
import { partiesOf } from './parties.js';
import { digestOfRequest, variablesOf } from './request.js';
import { whoDecides } from './reviewers.js';

/**
 * Messages about one saga take turns, even those for which there is no row yet. A person's command locks the instance
 * and then its case, so a message must not hold the case while it waits for the instance.
 */
const takeTurn = sql("SELECT pg_advisory_xact_lock(hashtextextended('countersign case ' || $1, 0))");

interface CaseRow {
  step: string;
  instance_id: string | null;
  request_digest: string | null;
  withdrawn: boolean;
}

const casesOf = sql<CaseRow>(`
  SELECT step, instance_id, request_digest, withdrawal_reason IS NOT NULL AS withdrawn
  FROM cases WHERE correlation_id = $1 ORDER BY instance_id`);
const endingOf = sql<object>('SELECT FROM saga_endings WHERE correlation_id = $1');
const requesterOf = sql<{ root_id: string; key: string }>(
  'SELECT root_id, key FROM saga_requests WHERE correlation_id = $1',
);

const insertCase = sql(`
  INSERT INTO cases (correlation_id, step, instance_id, request_digest, model, facts_json, required_people, arbiter_group, due_at, parties)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`);
const withdrawCase = sql(`
  INSERT INTO cases (correlation_id, step, withdrawal_reason, withdrawn_at) VALUES ($1, $2, $3, $4)
  ON CONFLICT (correlation_id, step) DO UPDATE
  SET withdrawal_reason = excluded.withdrawal_reason, withdrawn_at = coalesce(cases.withdrawn_at, excluded.withdrawn_at)`);
const closeIfOpen = sql("UPDATE cases SET withdrawn_at = $2 WHERE instance_id = $1 AND state = 'open'");
const insertEnding = sql('INSERT INTO saga_endings VALUES ($1, $2, $3, $4, $5)');

/** What sagas tell the engine. A duplicate is told by the state of its conversation, and changes nothing. */
export class Incoming implements SeamHandler {
  constructor(
    private readonly engine: Engine,
    private readonly now: () => number,
  ) {}

  async apply(tx: Transaction, message: SeamMessage): Promise<void> {
    const { correlationId, step, body } = message;
    tx.send(takeTurn, [correlationId]);
    const [cases, [ended]] = await Promise.all([
      tx.query(casesOf, [correlationId]),
      tx.query(endingOf, [correlationId]),
    ]);
    const known = cases.find((row) => row.step === step);
    try {
      if (body.$case === 'processRequested') {
        if (known) refuseIfDifferent(known, body.value);
        else if (!ended) await this.open(tx, message, body.value);
      } else if (body.$case === 'processWithdrawn') {
        if (!known?.withdrawn) await this.withdraw(tx, message, known, body.value);
      } else if (body.$case === 'sagaEnded') {
        if (!ended) await this.end(tx, correlationId, cases, body.value);
      } else {
        throw new Unhandleable(`A ${body.$case} is not for the engine.`);
      }
    } catch (error) {
      throw error instanceof StepError
        ? new Unhandleable(`The process could not go on. ${error.message}`)
        : error;
    }
  }

  private async open(tx: Transaction, message: SeamMessage, request: seam.ProcessRequested): Promise<void> {
    const { correlationId, step } = message;
    const { model, factsJson, initiator, outcomes, requiredPeople, arbiterGroup, dueAt = null } = request;
    const facts = variablesOf(step, request);
    const instanceId = orderedUuid();
    const identity = [correlationId, step, instanceId, digestOfRequest(request)];
    // Before the instance starts, since it may end at once.
    tx.send(insertCase, [
      ...identity,
      model,
      factsJson,
      requiredPeople,
      arbiterGroup || null,
      dueAt,
      partiesOf(facts),
    ]);
    const whyNot = await this.engine.forSagas.startReview(tx, {
      instanceId,
      model,
      businessKey: correlationId,
      facts,
      terms: { initiator, outcomes, ...whoDecides(model) },
      origin: { correlationId, step, initiator, factsDigest: digestOfFacts(factsJson) },
    });
    if (whyNot) throw new Unhandleable(whyNot);
  }

  /** It is recorded on a case that was decided too: that decision came too late. */
  private async withdraw(
    tx: Transaction,
    { correlationId, step }: SeamMessage,
    known: CaseRow | undefined,
    withdrawal: seam.ProcessWithdrawn,
  ): Promise<void> {
    const reason = storable(withdrawal.reason) || 'No answer is wanted any more.';
    const instance = known?.instance_id ? await this.engine.forSagas.open(tx, known.instance_id) : undefined;
    tx.send(withdrawCase, [correlationId, step, reason, new Date(this.now())]);
    instance?.cancel(`The review was withdrawn. ${reason}`);
    await instance?.finish({ type: 'withdrawn', reason });
  }

  private async end(
    tx: Transaction,
    correlationId: string,
    cases: CaseRow[],
    ending: seam.SagaEnded,
  ): Promise<void> {
    const [status, reason] = [storable(ending.status), storable(ending.reason) || null];
    const countedSteps = ending.countedSteps.map(storable);
    const now = new Date(this.now());
    tx.send(insertEnding, [correlationId, status, reason, countedSteps, now]);

    for (const { step, instance_id: id } of cases) {
      if (!id) continue;
      // Its withdrawal is on its way, but nobody should work on it meanwhile.
      const instance = await this.engine.forSagas.open(tx, id);
      tx.send(closeIfOpen, [id, now]);
      instance.cancel(`The review was withdrawn. The saga has ended as ${status}.`);
      await instance.finish({ type: 'saga-ended', status, reason, counted: countedSteps.includes(step) });
    }

    const [requester] = await tx.query(requesterOf, [correlationId]);
    if (!requester) return;
    const result = { correlationId, status, reason };
    const instance = await this.engine.forSagas.open(tx, requester.root_id);
    const wanted = instance.deliver(requester.key, result);
    await instance.finish({ type: 'saga-ended', ...result, wanted });
  }
}

function refuseIfDifferent({ request_digest: first }: CaseRow, request: seam.ProcessRequested): void {
  if (first !== null && first !== digestOfRequest(request)) {
    throw new Unhandleable('This step was requested before with other content. The first request stands.');
  }
}

function storable(text: string): string {
  return text.replaceAll('\0', '').slice(0, 2_000);
}
