import {
  BpmnError,
  Execution,
  type HandlerCall,
  type HandlerResult,
  type JsonObject,
} from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import type { Triggers } from '../events/triggers.js';
import type { CallHost, RecordChange } from './call-host.js';

/**
 * One call of a handler or a script. It may begin before there is a command to serve it, and then waits for one
 * only if it asks for the transaction.
 */
export class Call implements CallHost {
  readonly result: Promise<HandlerResult>;
  /** Its result, or nothing if it failed or can go no further without a command. */
  readonly stopped: Promise<HandlerResult | undefined>;
  wasServed = false;
  private readonly asked = Promise.withResolvers<undefined>();
  private readonly served = Promise.withResolvers<Command | undefined>();
  private readonly raised: ((triggers: Triggers, causeKey: string) => Promise<void>)[] = [];
  private fired = 0;
  private committing = Promise.resolve();
  private ended = false;
  private hasAsked = false;
  private hasReturned = false;

  constructor(
    { handlers }: EngineContext,
    readonly effect: HandlerCall,
  ) {
    this.result = handlers.call(effect, this).finally(() => (this.hasReturned = true));
    this.stopped = Promise.race([this.asked.promise, this.result.catch(() => undefined)]);
  }

  /** It is over, and never asked for the transaction. So its result is all there is to it, and serves any attempt. */
  get isSelfContained(): boolean {
    return this.hasReturned && !this.hasAsked;
  }

  /** Serves it to its end, and then runs what it triggered. A failed commit fails the call, even if it was caught. */
  async settle(command: Command): Promise<HandlerResult> {
    this.wasServed = true;
    this.served.resolve(command);
    const [outcome] = await Promise.allSettled([this.result]);
    this.ended = true;
    await this.committing;
    if (outcome.status === 'fulfilled' || outcome.reason instanceof BpmnError) await this.fire(command);
    return this.result;
  }

  /** No command will serve it. */
  abandon(): void {
    this.ended = true;
    this.served.resolve(undefined);
  }

  async join(): Promise<{ tx: Transaction; execution: Execution }> {
    const { tx, run } = await this.command();
    await this.committing;
    const working = run.working === undefined ? undefined : new Execution(run, run.working);
    const { elementId } = this.effect;
    const [execution] =
      working?.node.id === elementId ? [working] : run.find((token) => token.elementId === elementId);
    if (!execution) throw new Error(`Expected a token at "${elementId}".`);
    return { tx, execution };
  }

  async commit(): Promise<void> {
    const command = await this.command();
    const { execution } = await this.join();
    if (execution.id !== command.run.working || execution.node.type === 'userTask') {
      throw new Error('A listener or a mapping cannot commit.');
    }
    if (!command.mayCommit)
      throw new Error('It shares the transaction of what triggered it, and cannot commit.');
    this.requireOpen();
    await (this.committing = this.committing.then(async () => {
      await this.fire(command);
      await command.commit({ type: 'execute', tokenId: execution.id });
    }));
  }

  raise(name: string, variables: JsonObject): void {
    this.requireOpen();
    const payload = Object.entries(variables).map(([name, value]) => ({ name, value }));
    this.raised.push((triggers, causeKey) => triggers.signal({ name, payload, causeKey }));
  }

  recordChanged(type: string, change: RecordChange, { id = null, value = null }: JsonObject): void {
    this.requireOpen();
    const payload = Object.entries({ record: value, recordId: id, recordType: type }).map(
      ([name, value]) => ({ name, value }),
    );
    this.raised.push((triggers, causeKey) => triggers.data({ name: `${type}:${change}`, payload, causeKey }));
  }

  private async fire({ triggers }: Command): Promise<void> {
    for (const trigger of this.raised.splice(0))
      await trigger(triggers, `${this.effect.idempotencyKey}/${++this.fired}`);
  }

  private async command(): Promise<Command> {
    this.hasAsked = true;
    this.asked.resolve(undefined);
    const command = await this.served.promise;
    if (!command || this.ended) throw new Error('This call has ended.');
    return command;
  }

  private requireOpen(): void {
    if (this.ended) throw new Error('This call has ended.');
  }
}
