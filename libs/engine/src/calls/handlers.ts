import {
  BpmnError,
  MAIL_HANDLER,
  applyEdits,
  type HandlerCall,
  type HandlerResult,
  type JsonObject,
} from '@countersign/bpmn';
import type { Handler, HandlerContext } from '@countersign/handlers';
import { Sandbox, type SandboxLimits } from '@countersign/sandbox';
import { z } from 'zod';
import { BusinessCalendar, type CalendarSettings } from '../calendar/business-calendar.js';
import { isDeadlock } from '../commands/instance-locks.js';
import { RecordTypes } from '../records/record-types.js';
import { recordsOf } from '../records/records.js';
import { Decisions } from '../repository/decisions.js';
import type { CallHost } from './call-host.js';
import { HttpCalls } from './http.js';
import { mailHandler, type MailServer } from './mail.js';
import { runScript } from './scripts.js';
import { Workspace, checked, copy } from './workspace.js';

export interface WorkOptions {
  handlers?: Record<string, Handler>;
  /** Where HTTP tasks may call. Nowhere, by default. */
  allowedHosts?: string[];
  /** Where mail tasks send, unless a handler is named `mail`. With neither, they are refused. */
  mail?: MailServer;
  calendar?: CalendarSettings;
  scriptLimits?: SandboxLimits;
}

/** Less than the time for which the database lets a transaction sit idle. */
const TIME_LIMIT_MS = 30_000;

/** Does the work that the stepper asks for: handlers, scripts, HTTP calls, decisions and calendar sums. */
export class Handlers {
  private readonly byName: Map<string, Handler>;
  private readonly sandbox: Sandbox;
  private readonly http: HttpCalls;
  private readonly calendar: BusinessCalendar;
  private readonly decisions = new Decisions();
  private readonly recordTypes = new RecordTypes();

  constructor({ handlers = {}, allowedHosts = [], mail, calendar, scriptLimits }: WorkOptions) {
    this.byName = new Map(
      Object.entries({ ...(mail && { [MAIL_HANDLER]: mailHandler(mail) }), ...handlers }),
    );
    this.sandbox = new Sandbox(scriptLimits);
    this.http = new HttpCalls(allowedHosts);
    this.calendar = new BusinessCalendar(calendar);
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  close(): Promise<void> {
    return this.sandbox.close();
  }

  async call(call: HandlerCall, host: CallHost): Promise<HandlerResult> {
    const workspace = new Workspace(call);
    const giveUp = new AbortController();
    const turns = new Turns();
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise((_resolve, reject) => {
      timer = setTimeout(() => {
        reject(new Error(`It took more than ${TIME_LIMIT_MS} ms.`));
        giveUp.abort();
      }, TIME_LIMIT_MS);
    });
    try {
      const context = this.contextOf(call, host, workspace, turns, giveUp.signal);
      const value = await Promise.race([this.run(call, context, host), tooLong]);
      await turns.close();
      return { value: copy(value), ...workspace.takeEdits() };
    } catch (error) {
      await turns.close();
      if (!isBpmnError(error)) throw error;
      return { value: null, error: { code: error.code, message: error.message }, ...workspace.takeEdits() };
    } finally {
      clearTimeout(timer);
    }
  }

  private async run(
    { work, variables, definitionId }: HandlerCall,
    context: HandlerContext,
    host: CallHost,
  ): Promise<unknown> {
    switch (work.kind) {
      case 'script':
        return runScript(this.sandbox, work, variables, context);
      case 'http':
        return this.http.send(work, context.idempotencyKey, context.signal);
      case 'business-days':
        return this.calendar.after(work.from, work.days);
      case 'decision': {
        const { tx, execution } = await host.join();
        const rootId = execution.run.root?.process.instanceId ?? null;
        return (await this.decisions.find(tx, work, definitionId, rootId)).decide(variables, execution.now);
      }
      case 'handler': {
        const handler = this.byName.get(work.name);
        if (!handler) throw new Error(`No handler is registered as "${work.name}" on this node.`);
        return handler(context);
      }
    }
  }

  private contextOf(
    call: HandlerCall,
    host: CallHost,
    workspace: Workspace,
    turns: Turns,
    signal: AbortSignal,
  ): HandlerContext {
    const { work, instanceId, elementId, businessKey, idempotencyKey } = call;
    const { fields = {}, args = [] } = work.kind === 'handler' ? structuredClone(work) : {};
    const execution = workspace.execution();
    return {
      ...execution,
      ...{ instanceId, elementId, businessKey, idempotencyKey, fields, args, signal, execution },
      task: workspace.taskApi(),
      data: recordsOf(host, this.recordTypes, (work) => turns.take(work)),
      commit: () =>
        turns.take(async () => {
          applyEdits((await host.join()).execution, workspace.takeEdits());
          await host.commit();
        }),
      raise: (name, variables = {}) =>
        turns.take(async () => {
          checked(z.record(z.string(), z.unknown()), variables, "A signal's variables");
          await host.join();
          host.raise(
            checked(z.string().min(1).max(255), name, "A signal's name"),
            copy(variables) as JsonObject,
          );
        }),
    };
  }
}

/** What a handler asks of the transaction is done in order, and is over when its call is, awaited or not. */
class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private closed = false;
  private deadlock: Error | undefined;

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.closed ? Promise.reject(new Error('This call has ended.')) : this.last.then(work);
    this.last = result.catch((error: unknown) => {
      if (isDeadlock(error)) this.deadlock = error as Error;
    });
    return result;
  }

  /** Throws if the transaction lost a deadlock, whatever the code made of that, so that it is run again. */
  async close(): Promise<void> {
    this.closed = true;
    await this.last;
    if (this.deadlock) throw this.deadlock;
  }
}

/** A user's module has the package's copy of the class, and the service has its own. */
function isBpmnError(error: unknown): error is BpmnError {
  return (
    error instanceof Error &&
    error.name === BpmnError.name &&
    'code' in error &&
    typeof error.code === 'string'
  );
}
