import type { AuditEvent } from '@countersign/audit';
import { cancel, deliverSagaResult, type Json, type JsonObject } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { versionForSaga } from '../repository/approvals.js';
import type { ReviewTerms } from '../tasks/review.js';
import { beginInstance } from './begin-instance.js';

export interface ReviewRequest {
  instanceId: string;
  model: string;
  businessKey: string;
  terms: ReviewTerms;
  facts: JsonObject;
  /** Goes into the first audit entry. */
  origin: JsonObject;
}

export interface OpenInstance {
  cancel(reason: string): void;
  /** Gives it a saga's result. Returns false if nothing is left that could consume it. */
  deliver(key: string, result: Json): boolean;
  finish(event: AuditEvent): Promise<void>;
}

/** What a saga's messages do to instances, in the transaction that records the message. No person is asking. */
export class SagaCommands {
  constructor(private readonly context: EngineContext) {}

  /** Says why not, having done nothing, if the model is not deployed and approved. */
  async startReview(
    tx: Transaction,
    { model, terms, origin, ...request }: ReviewRequest,
  ): Promise<string | undefined> {
    const { definitions } = this.context;
    const live = await versionForSaga(this.context, tx, model);
    if (typeof live === 'string') return live;
    const command = beginInstance(this.context, tx, await definitions.get(tx, live.id), {
      ...request,
      startedBy: null,
    });
    command.mayCommit = false;
    command.instance.review = { ...terms, votes: [] };
    command.audit({ type: 'started', definition: live.id, ...origin });
    await command.finish(null);
    return undefined;
  }

  /** Locks it, whether it runs or has ended, for a message from a saga. Unless that is finished, nothing is written. */
  async open(tx: Transaction, id: string): Promise<OpenInstance> {
    const command = await Command.lock(this.context, tx, 'instance', id);
    if (!command) throw new Error(`Expected the instance ${id} to exist.`);
    const { run } = command;
    command.mayCommit = false;
    return {
      cancel: (reason) => run.root && cancel(run.root, reason),
      deliver: (key, result) => deliverSagaResult(run, key, result),
      finish(event) {
        command.audit(event);
        return command.finish(null);
      },
    };
  }
}
