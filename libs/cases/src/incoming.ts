import { StepError } from '@countersign/bpmn';
import type { seam } from '@countersign/contracts';
import { sql, toJson, type Transaction } from '@countersign/database';
import { inShares, type Engine } from '@countersign/engine';
import { Unhandleable, inItsTrace, type SeamHandler, type SeamMessage } from '@countersign/seam';
import { openingOf } from './opening.js';
import { digestOfRequest } from './request.js';

/**
 * Messages about one saga take turns, even those for which there is no row yet. A person's command locks the instance
 * and then its case, so a message must not hold the case while it waits for the instance.
 */
const takeTurns = sql(
  "SELECT pg_advisory_xact_lock(hashtextextended('countersign case ' || id, 0)) FROM unnest($1::text[]) id",
);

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
const repeatedOrLate = sql<object>(`
  SELECT FROM unnest($1::text[], $2::text[]) asked (id, step)
  WHERE EXISTS (SELECT FROM cases WHERE correlation_id = asked.id AND step = asked.step OFFSET 0)
    OR EXISTS (SELECT FROM saga_endings WHERE correlation_id = asked.id OFFSET 0)`);
const requesterOf = sql<{ root_id: string; key: string }>(
  'SELECT root_id, key FROM saga_requests WHERE correlation_id = $1',
);

const CASE_COLUMNS =
  'correlation_id, step, instance_id, request_digest, model, facts_json, required_people, arbiter_group, due_at, parties';
const insertCases = sql(
  `INSERT INTO cases (${CASE_COLUMNS}) SELECT ${CASE_COLUMNS} FROM json_populate_recordset(null::cases, $1)`,
);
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

  readonly together: NonNullable<SeamHandler['together']> = {
    accepts: ({ body }) => body.$case === 'processRequested',
    apply: (tx, messages) => this.openAll(tx, messages),
  };

  async apply(tx: Transaction, message: SeamMessage): Promise<void> {
    const { correlationId, step, body } = message;
    tx.send(takeTurns, [[correlationId]]);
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
    const opening = openingOf(message, request);
    // Before the instance starts, since it may end at once.
    tx.send(insertCases, [toJson([opening.row])]);
    await this.startReview(tx, opening);
  }

  private async openAll(tx: Transaction, messages: SeamMessage[]): Promise<void> {
    const ids = messages.map(({ correlationId }) => correlationId);
    tx.send(takeTurns, [ids.toSorted()]);
    const [unusual] = await tx.query(repeatedOrLate, [ids, messages.map(({ step }) => step)]);
    if (unusual) throw new Error('A request is repeated or late, and must be looked at alone.');

    const openings = messages.map((message) =>
      openingOf(message, message.body.value as seam.ProcessRequested),
    );
    tx.send(insertCases, [toJson(openings.map(({ row }) => row))]);
    await inShares(
      tx,
      openings.map(
        (opening) => (share) => inItsTrace(opening.message, () => this.startReview(share, opening)),
      ),
    );
  }

  private async startReview(tx: Transaction, { review }: ReturnType<typeof openingOf>): Promise<void> {
    const whyNot = await this.engine.forSagas.startReview(tx, review);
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
  return text.replaceAll('\0', '').slice(0, 2_000).toWellFormed();
}
