import type { BpmnError } from '../bpmn-error.js';
import type { Scope } from '../expressions/library.js';
import type { Json, JsonObject } from '../json.js';
import type { FlowNode, ProcessModel } from '../model.js';
import type { ChangeDetail } from './effects.js';
import type { Run } from './run.js';
import type { Job, Process, Token } from './state.js';
import { whyUnstorable } from './storable.js';

/** A token in its place: its element, the scopes around it, and the variables that it sees. */
export class Execution implements Scope {
  constructor(
    readonly run: Run,
    readonly id: number,
  ) {}

  get token(): Token {
    const token = this.run.state.tokens[this.id];
    if (!token) throw new Error(`Token ${this.id} has ended.`);
    return token;
  }

  get alive(): boolean {
    return this.id in this.run.state.tokens;
  }

  get parent(): Execution | undefined {
    const { parentId } = this.token;
    return parentId === undefined ? undefined : new Execution(this.run, parentId);
  }

  get children(): Execution[] {
    return [...this.run.childrenOf(this.id)].map((id) => new Execution(this.run, id));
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

  get now(): number {
    return this.run.context.now;
  }

  get execution(): JsonObject {
    return (this.described ??= {
      processInstanceId: this.process.instanceId,
      processInstanceBusinessKey: this.process.businessKey,
      processDefinitionId: this.process.definitionId,
      currentActivityId: this.token.elementId,
    });
  }
  private described: JsonObject | undefined;

  /** Names this pass of this activity in this instance. */
  get passKey(): string {
    return `${this.process.instanceId}:${this.token.elementId}:${this.token.pass ?? 1}`;
  }

  nodeById(id: string): FlowNode {
    const node = this.model.nodes.get(id);
    if (!node) throw new Error(`${this.process.definitionId} has no element "${id}".`);
    return node;
  }

  variable(name: string): Json | undefined {
    return this.holderOf(name)?.token.variables?.[name];
  }

  variables(): JsonObject {
    return Object.fromEntries(
      this.scopes.reverse().flatMap(({ token }) => Object.entries(token.variables ?? {})),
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
    (token.variables ??= {})[name] = value;
    if (type) (token.types ??= {})[name] = type;
    else if (token.types) Reflect.deleteProperty(token.types, name);
    if (token.process) this.record({ type: 'variables-set' });
  }

  addJob(detail: Omit<Job, 'id'>): void {
    const job = { id: this.run.context.newId(), ...detail };
    (this.token.jobs ??= []).push(job);
    this.record({ type: 'job-added', job }, this.nodeById(job.elementId));
  }

  removeJobs(matches: (job: Job) => boolean = () => true): void {
    const { token } = this;
    for (const job of token.jobs?.filter(matches) ?? []) this.record({ type: 'job-removed', job });
    token.jobs &&= token.jobs.filter((job) => !matches(job));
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
    this.run.agenda.push({ type: 'notify', tokenId: this.id, name: what });
  }

  /** Removes it from the nearest scope that has it. */
  removeVariable(name: string): void {
    const holder = this.holderOf(name);
    holder?.setLocal(name, null);
    Reflect.deleteProperty(holder?.token.variables ?? {}, name);
  }

  /** Puts a new token on `node`, inside this scope. */
  spawn(node: FlowNode, via?: string): void {
    this.run.plan('arrive', this.run.addToken({ parentId: this.id, elementId: node.id, via }));
  }

  private holderOf(name: string): Execution | undefined {
    return this.scopes.find(({ token }) => token.variables && Object.hasOwn(token.variables, name));
  }
}
