import type { Json, JsonObject } from '@countersign/bpmn';
import { OPERATOR, asVariables, type RestEngine } from './rest-engine.js';

/** Something that a client can do next. Its label has no generated id in it, so two engines give the same one. */
export interface Move {
  kind: 'job' | 'task' | 'event';
  label: string;
  /** The element whose form, if it has one, limits the variables. */
  elementId?: string;
  make(variables: JsonObject): Promise<unknown>;
}

export interface Observation {
  /** Oldest first, within each kind. */
  moves: Move[];
  /** One sorted line for each running instance, variable, open task, job and subscription. */
  facts: string[];
}

interface Row {
  id: string;
  createTime?: string;
  created?: string;
}

interface Instance extends Row {
  processDefinitionId: string;
  variables: { name: string; value: Json }[];
}

interface Task extends Row {
  taskDefinitionKey: string;
  name: string | null;
  assignee: string | null;
  priority: number;
  dueDate: string | null;
  candidateUsers?: string[];
  candidateGroups?: string[];
}

interface Job extends Row {
  handlerType: string;
  elementId: string;
}

interface Subscription extends Row {
  eventType: string;
  eventName: string;
  activityId: string;
  executionId: string | null;
}

/** Everything that is open in an engine, which runs one scenario at a time. */
export async function observe(engine: RestEngine, topics: ReadonlyMap<string, string>): Promise<Observation> {
  const oldestFirst = async <T extends Row>(path: string, query?: string) =>
    (await engine.list<T>(path, query)).sort((a, b) => ageOf(a).localeCompare(ageOf(b)));
  const [instances, tasks, jobs, timers, deadLetters, subscriptions, external] = await Promise.all([
    oldestFirst<Instance>('runtime/process-instances', 'includeProcessVariables=true'),
    oldestFirst<Task>('runtime/tasks'),
    oldestFirst<Job>('management/jobs'),
    oldestFirst<Job>('management/timer-jobs'),
    oldestFirst<Job>('management/deadletter-jobs'),
    oldestFirst<Subscription>('runtime/event-subscriptions'),
    topics.size > 0 ? oldestFirst<Job>('/external-job-api/jobs') : [],
  ]);
  // Flowable finishes a parallel multi-instance in jobs of its own making. What matters is where those lead.
  const internal = jobs.find(({ handlerType }) => handlerType.startsWith('parallel-multi-instance'));
  if (internal) {
    await jobMove(engine, internal).make({});
    return observe(engine, topics);
  }
  const moves = [
    ...jobs.map((job) => jobMove(engine, job)),
    ...tasks.map((task) => taskMove(engine, task)),
    ...external.map((job) => workerMove(engine, job, topics)),
    ...subscriptions
      .filter(({ executionId, eventType }) => executionId && ['message', 'signal'].includes(eventType))
      .map((subscription) => eventMove(engine, subscription)),
    ...timers.map((timer) => timerMove(engine, timer)),
  ];
  const facts = [
    ...moves.map(({ label }) => label),
    ...deadLetters.map(({ elementId }) => `dead letter ${elementId}`),
    ...(await Promise.all(instances.map((instance) => describeInstance(engine, instance)))).flat(),
  ];
  return { moves, facts: facts.sort() };
}

function ageOf({ createTime, created, id }: Row): string {
  return `${createTime ?? created ?? ''} ${id}`;
}

async function describeInstance(engine: RestEngine, { processDefinitionId, variables }: Instance) {
  const key = await engine.keyOf(processDefinitionId);
  return [
    `instance ${key}`,
    ...variables.map(({ name, value }) => `variable ${key}.${name} = ${JSON.stringify(value ?? null)}`),
  ];
}

function jobMove(engine: RestEngine, { id, elementId }: Job): Move {
  return {
    kind: 'job',
    label: `job ${elementId}`,
    make: () => engine.call(OPERATOR, `POST management/jobs/${id}`, { action: 'execute' }),
  };
}

function timerMove(engine: RestEngine, timer: Job): Move {
  return {
    kind: 'event',
    label: `timer ${timer.elementId}`,
    async make(variables) {
      await engine.call(OPERATOR, `POST management/timer-jobs/${timer.id}`, { action: 'move' });
      await jobMove(engine, timer).make(variables);
    },
  };
}

function taskMove(engine: RestEngine, task: Task): Move {
  const { id, taskDefinitionKey, name, assignee, priority, dueDate, candidateUsers, candidateGroups } = task;
  const actor = {
    name: assignee ?? candidateUsers?.[0] ?? 'clerk',
    roles: ['modellers', ...(candidateGroups ?? [])],
  };
  return {
    kind: 'task',
    label: `task ${taskDefinitionKey} ${JSON.stringify({ name, assignee, priority, due: dueDate !== null })}`,
    elementId: taskDefinitionKey,
    make: (values) =>
      engine.call(actor, `POST runtime/tasks/${id}`, { action: 'complete', variables: asVariables(values) }),
  };
}

function workerMove(engine: RestEngine, { elementId }: Job, topics: ReadonlyMap<string, string>): Move {
  const workerId = 'worker';
  return {
    kind: 'task',
    label: `external job ${elementId}`,
    async make(values) {
      const request = { topic: topics.get(elementId), workerId, lockDuration: 'PT1M', numberOfTasks: 1 };
      const [job] = await engine.call<Job[]>(OPERATOR, 'POST /external-job-api/acquire/jobs', request);
      if (!job) throw new Error(`The external job of "${elementId}" is listed, but cannot be acquired.`);
      const result = { workerId, variables: asVariables(values) };
      await engine.call(OPERATOR, `POST /external-job-api/acquire/jobs/${job.id}/complete`, result);
    },
  };
}

function eventMove(
  engine: RestEngine,
  { eventType, eventName, activityId, executionId }: Subscription,
): Move {
  return {
    kind: 'event',
    label: `${eventType} ${eventName} at ${activityId}`,
    make: (values) =>
      eventType === 'signal'
        ? engine.call(OPERATOR, 'POST runtime/signals', {
            signalName: eventName,
            variables: asVariables(values),
          })
        : engine.call(OPERATOR, `PUT runtime/executions/${executionId ?? ''}`, {
            action: 'messageEventReceived',
            messageName: eventName,
          }),
  };
}
