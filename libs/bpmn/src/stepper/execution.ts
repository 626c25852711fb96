import type { BpmnError } from '@countersign/handlers';
import type { Scope } from '../expressions/library.js';
import type { Json, JsonObject } from '../json.js';
import type { FlowNode, ProcessModel, Processor } from '../model.js';
import type { ChangeDetail } from './effects.js';
import type { Run } from './run.js';
import { TRANSIENT, UNSTORED, type Job, type Process, type Token } from './state.js';
import { whyUnstorable } from './storable.js';

/** A token in its place: its element, the scopes around it, and the variables that it sees. */
export class Execution implements Scope {
  constructor(
    readonly run: Run,
    readonly id: number,
  ) {}

  /** Keep it across no effect: a commit or a savepoint may put a copy in its place. */
  get token(): Token {
    return this.run.token(this.id);
  }

  get alive(): boolean {
    return this.run.tokens.peek(this.id) !== undefined;
  }

  get parent(): Execution | undefined {
    const { parentId } = this.token;
    return parentId === undefined ? undefined : new Execution(this.run, parentId);
  }

  get children(): Execution[] {
    return this.isEmpty ? [] : this.run.with(`in ${this.id}`);
  }

  get isEmpty(): boolean {
    return this.run.tokens.countIn(this.id) === 0;
  }

  /** This, and the scopes around it as far out as its own process. */
  get scopes(): Execution[] {
    return [this, ...((!this.token.process && this.parent?.scopes) || [])];
  }

  get process(): Process {
    const process = this.token.process ?? this.parent?.process;
    if (!process) throw new Error(`Token ${this.id} is in no process.`);
    return process;
  }

  get model(): ProcessModel {
    return this.run.context.model(this.process.definitionId);
  }

  get node(): FlowNode {
    return this.nodeById(this.token.elementId);
  }

  /** Whether it is the body of a multi-instance, which holds the instances and does none of the work. */
  get isLoopBody(): boolean {
    return this.token.loopIndex === undefined && this.node.loop !== undefined;
  }

  get processor(): Processor {
    const { loop, processor } = this.node;
    return loop && this.isLoopBody ? loop.body : processor;
  }

  get now(): number {
    return this.run.context.now;
  }

  get actor(): string | null {
    return this.run.actor;
  }

  get execution(): JsonObject {
    const { instanceId, businessKey, definitionId } = this.process;
    const { id: activityId, name } = this.node;
    return (this.described ??= {
      id: this.token.process ? instanceId : `${instanceId}:${this.id}`,
      processInstanceId: instanceId,
      processInstanceBusinessKey: businessKey,
      processBusinessKey: businessKey,
      businessKey,
      processDefinitionId: definitionId,
      currentActivityId: activityId,
      currentActivityName: name,
      activityId,
      parentId: this.token.process ? null : (this.parent?.execution.id ?? null),
      processInstance: { id: instanceId, businessKey, processInstanceId: instanceId },
      rootProcessInstanceId: this.run.root?.process.instanceId ?? instanceId,
      tenantId: '',
    });
  }
  /** For an expression that came in a variable, and so may be anybody's. */
  get readOnly(): Scope {
    return {
      variable: (name) => this.variable(name),
      variables: () => this.variables(),
      execution: this.execution,
      now: this.now,
    };
  }

  private described: JsonObject | undefined;

  /** Names this pass of this element in this instance. */
  get passKey(): string {
    const { causeKey, instanceId } = this.process;
    return `${causeKey ?? instanceId}:${this.token.elementId}:${this.token.pass ?? 1}`;
  }

  nodeById(id: string): FlowNode {
    const node = this.model.nodes.get(id);
    if (!node) throw new Error(`${this.process.definitionId} has no element "${id}".`);
    return node;
  }

  variable(name: string): Json | undefined {
    for (const scope of this.scopes) {
      const value = scope.localVariable(name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  localVariable(name: string): Json | undefined {
    const { variables, [UNSTORED]: transient } = this.token;
    return [transient, variables].find((held) => held && Object.hasOwn(held, name))?.[name];
  }

  variableType(name: string): string | undefined {
    const { types, [UNSTORED]: transient } =
      this.scopes.find((scope) => scope.localVariable(name) !== undefined)?.token ?? {};
    if (transient && Object.hasOwn(transient, name)) return TRANSIENT;
    return types && Object.hasOwn(types, name) ? types[name] : undefined;
  }

  variables(): JsonObject {
    return Object.fromEntries(
      this.scopes
        .reverse()
        .flatMap(({ token }) => Object.entries({ ...token.variables, ...token[UNSTORED] })),
    );
  }

  /** Sets it in the nearest scope that has it, or else in the process. */
  setVariable(name: string, value: Json, type?: string): void {
    (this.holderOf(name) ?? this.scopes.at(-1))?.setLocal(name, value, type);
  }

  setLocal(name: string, value: Json, type?: string): void {
    const flaw = this.process.sealed?.includes(name)
      ? 'is a fact, and cannot change'
      : whyUnstorable(name, value);
    if (flaw) throw new Error(`The variable "${name}" ${flaw}.`);
    const { token } = this;
    if (type === TRANSIENT) {
      token[UNSTORED] = { ...token[UNSTORED], [name]: value };
      return;
    }
    if (token.variables?.[name] === value && token.types?.[name] === type) return;
    (token.variables ??= {})[name] = value;
    if (type) (token.types ??= {})[name] = type;
    else if (token.types) Reflect.deleteProperty(token.types, name);
    if (token.process) this.record({ type: 'variables-set' });
  }

  /** Removes it from the nearest scope that has it. */
  removeVariable(name: string): void {
    const holder = this.holderOf(name);
    holder?.setLocal(name, null);
    if (holder?.token.process) holder.record({ type: 'variables-set' });
    Reflect.deleteProperty(holder?.token.variables ?? {}, name);
  }

  addJob(detail: Omit<Job, 'id'>): Job {
    const { triggerDepth, context } = this.run;
    // Time passes before a timer or a worker acts, so a chain of triggers ends there.
    const chained = triggerDepth > 0 && detail.kind !== 'timer' && detail.kind !== 'external';
    const retry = this.nodeById(detail.elementId).retry?.(this);
    const job = { id: context.newId(), ...detail, retry, ...(chained && { triggerDepth }) };
    (this.token.jobs ??= []).push(job);
    this.reindex();
    this.record({ type: 'job-added', job }, this.nodeById(job.elementId));
    return job;
  }

  removeJobs(matches: (job: Job) => boolean = () => true): void {
    const { token } = this;
    for (const job of token.jobs?.filter(matches) ?? []) this.record({ type: 'job-removed', job });
    token.jobs &&= token.jobs.filter((job) => !matches(job));
  }

  /** Lets `run.with` find it by what it has just been given. */
  reindex(): void {
    this.run.tokens.put(this.id, this.token);
  }

  record(detail: ChangeDetail, node = this.node): void {
    this.run.changes.push({ ...detail, instanceId: this.process.instanceId, tokenId: this.id, node });
  }

  /** Its work is done. */
  complete(): void {
    this.run.plan('complete', this);
  }

  /** Its work ends in a BPMN error. */
  fail(error: BpmnError): void {
    this.run.agenda.push({ type: 'fail', tokenId: this.id, name: error.code, message: error.message });
  }

  /** Has its processor's `notified` called. */
  notify(what: string): void {
    this.run.plan('notify', this, what);
  }

  /** Puts a new token on `node`, inside this scope. */
  spawn(node: FlowNode, detail: Partial<Token> = {}): Execution {
    const child = this.run.addToken({ parentId: this.id, elementId: node.id, ...detail });
    this.run.plan('arrive', child);
    return child;
  }

  private holderOf(name: string): Execution | undefined {
    return this.scopes.find(({ token }) => token.variables && Object.hasOwn(token.variables, name));
  }
}
