import {
  timeAt,
  type Edits,
  type HandlerCall,
  type Json,
  type JsonObject,
  type Task,
} from '@countersign/bpmn';
import type { ExecutionApi, TaskApi } from '@countersign/handlers';
import { z } from 'zod';

/** What one call may set, in all, as JSON. */
const MAX_CHARACTERS = 20_000_000;

/** The variables and the task as running code sees them. Its changes are held here until the engine takes them. */
export class Workspace {
  private readonly visible: Map<string, Json>;
  private readonly localNames: Set<string>;
  private readonly set = new Map<string, Json>();
  private readonly transients = new Map<string, Json>();
  private readonly removed = new Set<string>();
  private task: Task | undefined;
  private characters = 0;

  constructor(private readonly call: HandlerCall) {
    this.visible = new Map(Object.entries(call.variables));
    this.localNames = new Set(call.locals);
    this.task = call.task;
  }

  /** What has changed since this was last asked. */
  takeEdits(): Edits {
    const those = (local: boolean) =>
      Object.fromEntries([...this.set].filter(([name]) => this.localNames.has(name) === local));
    const task = this.task === this.call.task ? undefined : this.task;
    const edits = {
      variables: those(false),
      locals: those(true),
      removed: [...this.removed],
      transients: Object.fromEntries(this.transients),
      task,
    };
    this.transients.clear();
    this.set.clear();
    this.removed.clear();
    return edits;
  }

  execution(): ExecutionApi {
    const { call, visible, localNames } = this;
    const put = (name: string, given: unknown, into: Map<string, Json>) => {
      const text = JSON.stringify(given ?? null);
      this.characters += text.length + checked(z.string(), name, "A variable's name").length;
      if (this.characters > MAX_CHARACTERS)
        throw new Error(`One call may set ${MAX_CHARACTERS} characters of variables.`);
      const value = JSON.parse(text) as Json;
      visible.set(name, value);
      into.set(name, value);
    };
    const setVariable = (name: string, value: unknown) => put(name, value, this.set);
    return {
      setVariable,
      getVariable: (name) => copy(visible.get(name)),
      setVariables(values) {
        for (const [name, value] of Object.entries(
          checked(z.record(z.string(), z.unknown()), values, 'That'),
        ))
          setVariable(name, value);
      },
      setTransientVariable: (name, value) => put(name, value, this.transients),
      getTransientVariable: (name) => copy(visible.get(name)),
      getVariables: () => copy(Object.fromEntries(visible)) as JsonObject,
      hasVariable: (name) => visible.has(name),
      getVariableLocal: (name) => (localNames.has(name) ? copy(visible.get(name)) : null),
      setVariableLocal(name, value) {
        setVariable(name, value);
        localNames.add(name);
      },
      removeVariable: (name) => {
        if (visible.delete(name)) this.removed.add(name);
        this.set.delete(name);
        localNames.delete(name);
      },
      getProcessInstanceId: () => call.instanceId,
      getProcessDefinitionId: () => call.definitionId,
      getProcessInstanceBusinessKey: () => call.businessKey,
      getProcessBusinessKey: () => call.businessKey,
      getCurrentActivityId: () => call.elementId,
      getEventName: () => call.event ?? null,
    };
  }

  taskApi(): TaskApi | undefined {
    const first = this.call.task;
    if (!first) return undefined;
    const now = () => this.task ?? first;
    const change = (changes: Partial<Task>) => void (this.task = { ...now(), ...changes });
    const text = (value: unknown) => checked(z.string().nullish(), value, 'That') || null;
    const time = (value: unknown) => (text(value) === null ? null : timeAt(value as string));
    const shown = (at: number | null) => (at === null ? null : new Date(at).toISOString());
    const add = (list: 'candidateUsers' | 'candidateGroups', names: unknown) =>
      change({
        [list]: checked(
          z.array(z.string().min(1)).max(1_000),
          [...now()[list], names].flat(),
          'The candidates',
        ),
      });
    const remove = (list: 'candidateUsers' | 'candidateGroups', name: string) =>
      change({ [list]: now()[list].filter((other) => other !== name) });
    return {
      ...this.execution(),
      getId: () => first.id,
      getTaskDefinitionKey: () => this.call.elementId,
      getName: () => now().name,
      setName: (name) => change({ name: text(name) }),
      getDescription: () => now().description,
      setDescription: (description) => change({ description: text(description) }),
      getAssignee: () => now().assignee,
      setAssignee: (user) =>
        change({ assignee: text(user), ...(text(user) === null && { claimedAt: null }) }),
      getOwner: () => now().owner,
      setOwner: (user) => change({ owner: text(user) }),
      getPriority: () => now().priority,
      setPriority: (priority) => change({ priority: checked(z.int32(), priority, 'A priority') }),
      getDueDate: () => shown(now().dueAt),
      setDueDate: (at) => change({ dueAt: time(at) }),
      getFollowUpDate: () => shown(now().followUpAt),
      setFollowUpDate: (at) => change({ followUpAt: time(at) }),
      addCandidateUser: (user) => add('candidateUsers', user),
      addCandidateUsers: (users) => add('candidateUsers', users),
      deleteCandidateUser: (user) => remove('candidateUsers', user),
      addCandidateGroup: (group) => add('candidateGroups', group),
      addCandidateGroups: (groups) => add('candidateGroups', groups),
      deleteCandidateGroup: (group) => remove('candidateGroups', group),
    };
  }
}

/** A script may pass anything. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`${what} is wrong. ${error.issues[0]?.message ?? ''}.`);
  return data;
}

/** Code holds no reference into the instance's state, and gives it only what JSON can keep. */
export function copy(value: unknown): Json {
  return JSON.parse(JSON.stringify(value ?? null)) as Json;
}
