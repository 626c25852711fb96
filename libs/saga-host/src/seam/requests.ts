import type { seam } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { Refusal, isOutage, log } from '@countersign/runtime';
import { Outbox, Unhandleable, type SeamMessage } from '@countersign/seam';
import { acceptRun, parseJson, requestOf } from '../accepting.js';
import type { Definitions } from '../declared/definitions.js';
import type { ModelGrants } from '../model-grants.js';
import type { Runs } from '../runs/runs.js';

type Key = Omit<SeamMessage, 'body'>;

const oneAtATime = sql('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))');
const earlier = sql<{ step: string | null }>(`
  SELECT asking_step AS step FROM run WHERE correlation_id = $1
  UNION ALL SELECT step FROM refused_request WHERE correlation_id = $1`);
const insertRefusal = sql(
  'INSERT INTO refused_request (correlation_id, step, reason, detail) VALUES ($1, $2, $3, $4)',
);

/** Starts the sagas that BPMN processes ask for. A process always hears back, also when it is refused. */
export class Requests {
  private readonly outbox: Outbox;

  constructor(
    db: Database,
    private readonly runs: Runs,
    private readonly definitions: Definitions,
    private readonly grants: ModelGrants,
    private readonly clock: () => Date,
  ) {
    this.outbox = new Outbox(db);
  }

  async apply(tx: Transaction, key: Key, asked: seam.SagaRequested): Promise<void> {
    const { correlationId, step } = key;
    tx.send(oneAtATime, [correlationId]);
    const known = await tx.query(earlier, [correlationId]);
    // The first answer stands, whatever has been granted or revoked since.
    if (known.some((row) => row.step === step)) return;
    try {
      if (known.length > 0 || !(await this.start(tx, key, asked))) {
        throw new Refusal('conflict', 'The CorrelationID belongs to something else.');
      }
    } catch (error) {
      if (!(error instanceof Refusal) || isOutage(error)) throw error;
      // An ending under a CorrelationID that is another saga's would be taken for that saga's.
      if (error.kind === 'conflict') throw new Unhandleable(error.message);
      this.refuse(tx, key, error);
    }
  }

  private async start(
    tx: Transaction,
    key: Key,
    { saga, model, approved, inputJson }: seam.SagaRequested,
  ): Promise<boolean> {
    const grant = Object.hasOwn(this.grants, model) ? this.grants[model] : undefined;
    if (!grant?.sagas.includes(saga)) {
      throw new Refusal(
        'forbidden',
        `COUNTERSIGN_MODEL_GRANTS does not let the model ${model} start ${saga}.`,
      );
    }
    if (!approved) {
      const why = `It began on a version of the model ${model} that no second person had approved.`;
      throw new Refusal('forbidden', why);
    }
    const definition = await this.definitions.named(saga, tx);
    const request = requestOf(definition, { model, accounts: grant.accounts }, key, parseJson(inputJson));
    const run = { ...(await acceptRun(request, this.clock())), askingStep: key.step };
    return (await this.runs.insertIn(tx, [run])).length > 0;
  }

  private refuse(tx: Transaction, key: Key, { kind, message }: Refusal): void {
    const { correlationId, step } = key;
    const reason = kind === 'forbidden' ? 'AG01' : 'FF01';
    tx.send(insertRefusal, [correlationId, step, reason, message.replaceAll('\0', '')]);
    const value = { status: 'rejected', reason, countedSteps: [] };
    this.outbox.add(tx, { ...key, step: '', body: { $case: 'sagaEnded', value } });
    tx.afterCommit(() => log.warn({ correlationId, reason }, `a process was refused a saga: ${message}`));
  }
}
