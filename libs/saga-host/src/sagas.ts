import { Roles, hasRole, refuseAuditors, type Caller } from '@countersign/auth';
import { Refusal, correlationId as correlationIdSchema, log } from '@countersign/runtime';
import { acceptRun, isRepeatOf, requestOf, type Origin, type SagaRequest } from './accepting.js';
import type { Definitions } from './declared/definitions.js';
import type { Backlog } from './intake/backlog.js';
import type { Lifecycle } from './lifecycle.js';
import { awaitRun } from './runs/await-run.js';
import type { NewRun, Run } from './runs/run.js';
import type { Runs } from './runs/runs.js';
import type { SagaDefinition } from './saga-definition.js';
import type { Workflows } from './workflows.js';

export interface Started<Input = unknown> {
  run: Run<Input>;
  replayed: boolean;
}

const ANSWER_WITHIN_MS = 2_000;
const CANCEL_ANSWER_MS = 1_000;

/** What a caller does with a saga. REST, gRPC and the command line are skins over this. */
export class Sagas {
  constructor(
    private readonly runs: Runs,
    private readonly lifecycle: Lifecycle,
    private readonly definitions: Definitions,
    private readonly workflows: Workflows,
    private readonly clock: () => Date,
    private readonly backlog?: Backlog,
  ) {}

  /** Answers as soon as the saga ends or goes to review, or as it stands after `waitMs`. Safe to repeat. */
  async start(
    saga: string,
    caller: Caller,
    origin: Origin,
    sent: unknown,
    waitMs = ANSWER_WITHIN_MS,
  ): Promise<Started> {
    const definition = await this.definitions.named(saga);
    if (!definition.mayStart(caller))
      throw new Refusal('forbidden', `You have not been granted the saga ${saga}.`);
    refuseAuditors(caller);
    const { run, replayed } = await this.store(requestOf(definition, { caller }, origin, sent));

    const answer = awaitRun(this.runs, run, ({ status }) => status !== 'processing', {
      waitMs,
      stale: replayed,
    });
    if (!replayed) this.launch(run);
    return { run: await answer, replayed };
  }

  /** One that the caller may not see is not found. */
  async read(saga: string, caller: Caller, correlationId: string): Promise<Run> {
    const definition = await this.definitions.named(saga);
    const run = correlationIdSchema.safeParse(correlationId).success
      ? await this.runs.find(correlationId)
      : undefined;
    if (run?.saga === saga && mayRead(definition, caller, run)) return run;
    throw new Refusal(
      'not-found',
      `There is no "${saga}" under that CorrelationID, or it is not yours to see.`,
    );
  }

  /** Answers as soon as the saga has ended, or as it stands after `waitMs`. */
  async cancel(saga: string, caller: Caller, correlationId: string, waitMs = CANCEL_ANSWER_MS): Promise<Run> {
    const run = await this.read(saga, caller, correlationId);
    if (run.initiator !== caller.subject && !hasRole(caller, Roles.operators)) {
      throw new Refusal('forbidden', 'Only whoever started it, or an operator, may cancel it.');
    }
    refuseAuditors(caller);
    if (run.endedAt) return run;
    await this.requestCancel(run, caller.subject);
    return awaitRun(this.runs, run, ({ endedAt }) => endedAt !== null, { waitMs, stale: true });
  }

  /** Stores the cancel, whoever asks, and tells the workflow. */
  async requestCancel(run: Run, actor: string): Promise<void> {
    await this.lifecycle.requestCancel(run.correlationId, actor);
    if (run.inChunk) this.launch(run);
    else
      this.workflows.wake({ saga: run.saga, correlationId: run.correlationId }).catch(leaveToTheSweeper(run));
  }

  /** Once the row is stored the saga will run: if this start is lost, the sweeper makes another. */
  launch(run: NewRun): void {
    this.workflows.start(run).catch(leaveToTheSweeper(run));
  }

  private async store(request: SagaRequest): Promise<Started> {
    const { correlationId } = request;
    let refusal: Refusal | undefined;
    const insert = async () => this.runs.insert(await acceptRun(request, this.clock()));
    try {
      const run = await (this.backlog?.admit(request.definition.name, insert) ?? insert());
      if (run) return { run, replayed: false };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = error;
    }
    // A repeat gets the first answer, even if it would be refused today.
    const run = await this.runs.find(correlationId);
    if (run && isRepeatOf(run, request)) return { run, replayed: true };
    if (!run && refusal) throw refusal;
    // A unique index of the saga's own turned it down. Its definition will now see the rival, and name it.
    if (!run) return this.store(request);
    throw Refusal.ofField(
      'conflict',
      'correlationId',
      'was used before, for other content or by another caller',
    );
  }
}

export function mayRead(
  definition: SagaDefinition,
  caller: Caller,
  { initiator }: Pick<NewRun, 'initiator'>,
): boolean {
  return (
    initiator === caller.subject ||
    hasRole(caller, Roles.operators, Roles.auditors) ||
    definition.mayRead(caller)
  );
}

function leaveToTheSweeper({ correlationId }: NewRun): (err: unknown) => void {
  return (err) => log.warn({ err, correlationId }, 'Temporal did not answer; the sweeper will try again');
}
