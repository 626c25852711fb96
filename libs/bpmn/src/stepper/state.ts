import type { Json, JsonObject } from '../json.js';
import type { Cycle } from '../events/schedule.js';
import type { Retry } from '../reading/retry.js';
import type { Task } from './task.js';

export type { Task };

/** All there is to know about a running root instance. It is plain JSON: a copy is a snapshot. Times are epoch ms. */
export interface InstanceState {
  lastTokenId: number;
  /** A tree. Its root is a process, and a called process is the child of its call activity. */
  tokens: Record<number, Token>;
  /** Present while it is suspended: what has reached it since, and waits to be done. */
  suspended?: Operation[];
}

/** The type of a variable that lasts only until the next commit, and meanwhile hides any other of its name. */
export const TRANSIENT = 'transient';
/** JSON leaves out what is under a symbol. */
export const UNSTORED = Symbol('transient variables');

/** One visit to one element. */
export interface Token {
  [UNSTORED]?: Readonly<JsonObject>;
  id: number;
  parentId?: number;
  elementId: string;
  /** `arriving` and `leaving` outlast a command only while a job is pending. */
  phase: 'arriving' | 'joining' | 'active' | 'leaving';
  /** The flow that it came by. */
  via?: string;
  startedAt?: number;
  /** Which visit to this activity it is: `2`, or `1.3.2` within the third of a multi-instance. A rolled-back visit does not count. */
  pass?: string;
  /** Of a process, or one of a multi-instance: the visits so far to each activity in it. */
  passes?: { elementId: string; count: number }[];
  variables?: JsonObject;
  /** The declared types of variables whose JSON does not tell it, such as dates. */
  types?: Record<string, string>;
  process?: Process;
  task?: Task;
  jobs?: Job[];
  subscriptions?: Subscription[];
  /** The saga that a receive task waits for. */
  awaits?: { key: string; resultVariable: string };
  /** Of the body of a multi-instance, whose children are its instances. Only a sequential one keeps its items. */
  loop?: {
    total: number;
    started: number;
    completed: number;
    items?: Json[];
    gathered?: { index: number; values: JsonObject[] }[];
  };
  /** Of one instance of a multi-instance. */
  loopIndex?: number;
  /** Of a scope: the start event that it begins at, if not its plain one. */
  startAt?: string;
  /** Its event has already happened, at an event-based gateway. */
  caught?: true;
  /** Of a scope: what has completed in it and can be undone, oldest first. */
  compensable?: Compensable[];
  /** Of a scope whose last token has gone: where that was. */
  endedAtElement?: string;
}

export interface Process {
  instanceId: string;
  definitionId: string;
  businessKey: string | null;
  /** If a step started it, that step's key. A retry of the step gives it a new id, but must give it the same keys. */
  causeKey?: string;
  /** Variables that nothing may set or hide. */
  sealed?: string[];
  /** Who has done which task, or started the process at which start event. */
  doneBy: { elementId: string; user: string }[];
  /** Sagas that were started, and whose results are not yet consumed. */
  sagas?: { key: string; elementId: string; result?: Json }[];
}

export interface Compensable {
  elementId: string;
  /** Its local variables, as they were when it completed. */
  variables?: JsonObject;
  inside?: Compensable[];
}

/** Like a timer, it is held by the token that the event would interrupt, so `elementId` may not be the token's. */
export interface Subscription {
  id: string;
  kind: 'message' | 'signal' | 'conditional';
  name: string;
  elementId: string;
  /** Whether the condition held when it was last looked at, or for a variable's listener, its value then as JSON. */
  held?: boolean | string;
}

export type Job = Readonly<{
  id: string;
  /** `resume` marks a commit in mid-segment, and is a dead letter from the start. */
  kind: 'enter' | 'leave' | 'timer' | 'external' | 'signal' | 'resume';
  /** Of an external job, which a worker takes and the executor leaves alone. */
  topic?: string;
  /** Workers take the external jobs of the highest first. */
  priority?: number;
  elementId: string;
  dueAt: number;
  cycle?: Cycle;
  /** If its element has a retry cycle. */
  retry?: Retry;
  /** Of a timer that a task has set for a listener: which one. */
  timeout?: number;
  /** What a `signal` or a `resume` job does. */
  operations?: Operation[];
  /** How many triggers in a row led to it. */
  triggerDepth?: number;
}>;

/** One item of the agenda. */
export interface Operation {
  type: 'arrive' | 'activate' | 'execute' | 'complete' | 'leave' | 'fire' | 'catch' | 'fail' | 'notify';
  tokenId: number;
  /** The job to fire, the subscription that catches, the error's code, or what to tell the processor. */
  name?: string | undefined;
  message?: string;
  payload?: Variable[];
}

export interface Variable {
  name: string;
  value: Json;
  /** Given only if the JSON does not tell it. */
  type?: string | undefined;
}

/** A copy that can be changed. Values, tasks, jobs and the items of long lists are never changed in place, so it shares them. */
export function copyOf(token: Readonly<Token>): Token {
  const { variables, types, jobs, compensable, passes, subscriptions, loop, process } = token;
  const copy = { ...token };
  if (variables) copy.variables = { ...variables };
  if (types) copy.types = { ...types };
  if (jobs) copy.jobs = [...jobs];
  if (compensable) copy.compensable = [...compensable];
  if (passes) copy.passes = passes.map((pass) => ({ ...pass }));
  if (subscriptions) copy.subscriptions = subscriptions.map((subscription) => ({ ...subscription }));
  if (loop) copy.loop = { ...loop, gathered: loop.gathered?.slice() };
  if (process) copy.process = { ...process, doneBy: [...process.doneBy], sagas: process.sagas?.slice() };
  return copy;
}
