import {
  Run,
  compile,
  deliver,
  deliverSagaResult,
  fireJob,
  startProcess,
  step,
  submitToTask,
  type Change,
  type HandlerCall,
  type InstanceState,
  type Job,
  type Json,
  type JsonObject,
  type RunContext,
} from '../index.js';

/** An instance in memory. As in the engine, its state is stored between commands, and only if they succeed. */
export class Instance {
  readonly changes: Change[] = [];
  readonly effects: string[] = [];
  readonly context: RunContext;
  stored = '';

  constructor(
    xml: string,
    variables: JsonObject = {},
    private readonly handle: (call: HandlerCall) => JsonObject = () => ({}),
    facts: JsonObject = {},
  ) {
    const { processes, problems } = compile(xml);
    const [model] = processes;
    const byKey = new Map(processes.map((process) => [process.key, process]));
    if (!model) throw new Error(JSON.stringify(problems));
    let ids = 0;
    this.context = { now: 0, newId: () => `id${++ids}`, model: (key) => byKey.get(key) ?? model };
    const identity = { instanceId: 'one', definitionId: model.key, businessKey: null, startedBy: 'starter' };
    this.settle(startProcess({ ...identity, variables: listOf(variables), facts }, this.context));
  }

  get run(): Run {
    return new Run(JSON.parse(this.stored) as InstanceState, this.context);
  }

  get tasks(): string[] {
    return this.run
      .find(({ task }) => !!task)
      .map(({ node }) => node.id)
      .sort();
  }

  get jobs(): Job[] {
    return this.run.tokens.all().flatMap(({ jobs }) => jobs ?? []);
  }

  get ended(): boolean {
    return !this.run.root;
  }

  visits(elementId: string): number {
    return this.changes.filter(({ type, node }) => type === 'activity-started' && node.id === elementId)
      .length;
  }

  complete(elementId: string, variables: JsonObject = {}): this {
    const { run } = this;
    const [execution] = run.find((token) => token.task && token.elementId === elementId);
    if (!execution) throw new Error(`No task is open at ${elementId}.`);
    submitToTask(execution, 'somebody', listOf(variables));
    execution.complete();
    return this.settle(run);
  }

  fire(elementId: string): this {
    const { run } = this;
    const job = this.jobs.find((candidate) => candidate.elementId === elementId);
    if (!job || !fireJob(run, job.id)) throw new Error(`No job waits at ${elementId}.`);
    this.context.now = Math.max(this.context.now, job.dueAt);
    return this.settle(run);
  }

  deliver(key: string, result: Json): boolean {
    const { run } = this;
    const wanted = deliverSagaResult(run, key, result);
    this.settle(run);
    return wanted;
  }

  /** Sends a message or a signal. */
  send(kind: 'message' | 'signal', name: string, variables: JsonObject = {}): this {
    const { run } = this;
    deliver(run, { kind, name, payload: listOf(variables) });
    return this.settle(run);
  }

  set(variables: JsonObject): this {
    const { run } = this;
    for (const { name, value } of listOf(variables)) run.root?.setLocal(name, value);
    return this.settle(run);
  }

  variable(name: string): Json | undefined {
    return this.run.root?.variable(name);
  }

  settle(run: Run): this {
    const steps = step(run);
    for (let next = steps.next(); !next.done;) {
      const effect = next.value;
      this.effects.push(effect.type);
      if (effect.type === 'load-definition') effect.found(effect.key);
      let variables: JsonObject;
      try {
        variables = effect.type === 'call-handler' ? this.handle(effect) : {};
      } catch (error) {
        next = steps.throw(error);
        continue;
      }
      next = steps.next({ variables, value: null });
    }
    this.changes.push(...run.changes);
    this.stored = JSON.stringify(run.snapshot());
    return this;
  }
}

function listOf(variables: JsonObject) {
  return Object.entries(variables).map(([name, value]) => ({ name, value }));
}
