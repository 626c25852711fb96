import type { Json } from '@countersign/bpmn';
import {
  eventMove,
  jobMove,
  taskMove,
  timerMove,
  workerMove,
  type Job,
  type Move,
  type Row,
  type Subscription,
  type Task,
} from './moves.js';
import type { RestEngine } from './rest-engine.js';

export interface Observation {
  /** Oldest first, within each kind. */
  moves: Move[];
  /** One sorted line for each running instance, variable, open task, job and subscription. */
  facts: string[];
}

interface Instance extends Row {
  processDefinitionId: string;
  variables: { name: string; value: Json }[];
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
  // Flowable finishes a multi-instance or an external task in jobs of its own making. What matters is where those lead.
  const internal = jobs.find(({ handlerType }) =>
    /^(parallel-multi-instance|external-worker)/.test(handlerType),
  );
  if (internal) {
    await jobMove(engine, internal).make({});
    return observe(engine, topics);
  }
  const moves = [
    ...jobs.map((job) => jobMove(engine, job)),
    ...(await Promise.all(tasks.map((task) => taskMove(engine, task)))),
    ...external.map((job) => workerMove(engine, job, topics)),
    ...subscriptions
      .filter(({ executionId, eventType }) => executionId && ['message', 'signal'].includes(eventType))
      .map((subscription) => eventMove(engine, subscription)),
    ...timers.map((timer) => timerMove(engine, timer)),
  ];
  const facts = [
    ...moves.map(({ label }) => label),
    ...[...jobs, ...timers].flatMap(({ elementId, retries }) =>
      retries === 3 ? [] : `${retries} tries of ${elementId}`,
    ),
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
    ...variables.map(({ name, value }) => `variable ${key}.${name} = ${JSON.stringify(value)}`),
  ];
}
