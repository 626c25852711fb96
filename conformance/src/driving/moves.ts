import type { JsonObject } from '@countersign/bpmn';
import { OPERATOR, asVariables, type RestEngine } from './rest-engine.js';

/** Something that a client can do next. Its label has no generated id in it, so two engines give the same one. */
export interface Move {
  kind: 'job' | 'task' | 'event';
  label: string;
  /** The element whose form, if it has one, limits the variables. */
  elementId?: string;
  make(variables: JsonObject): Promise<unknown>;
}

export interface Row {
  id: string;
  createTime?: string;
  created?: string;
}

export interface Task extends Row {
  taskDefinitionKey: string;
  name: string | null;
  assignee: string | null;
  priority: number;
  dueDate: string | null;
}

interface IdentityLink {
  type: string;
  user: string | null;
  group: string | null;
}

export interface Job extends Row {
  handlerType: string;
  retries: number;
  elementId: string;
}

export interface Subscription extends Row {
  eventType: string;
  eventName: string;
  activityId: string;
  executionId: string | null;
}

export function jobMove(engine: RestEngine, { id, elementId }: Job): Move {
  return {
    kind: 'job',
    label: `job ${elementId}`,
    make: () => engine.call(OPERATOR, `POST management/jobs/${id}`, { action: 'execute' }),
  };
}

export function timerMove(engine: RestEngine, timer: Job): Move {
  return {
    kind: 'event',
    label: `timer ${timer.elementId}`,
    async make(variables) {
      await engine.call(OPERATOR, `POST management/timer-jobs/${timer.id}`, { action: 'move' });
      await jobMove(engine, timer).make(variables);
    },
  };
}

export async function taskMove(engine: RestEngine, task: Task): Promise<Move> {
  const { id, taskDefinitionKey, name, assignee, priority, dueDate } = task;
  const links = await engine.call<IdentityLink[]>(OPERATOR, `GET runtime/tasks/${id}/identitylinks`);
  const candidates = (kind: 'user' | 'group') =>
    links.flatMap((link) => (link.type === 'candidate' ? (link[kind] ?? []) : [])).sort();
  const [users, groups] = [candidates('user'), candidates('group')];
  const actor = { name: assignee ?? users[0] ?? 'clerk', roles: ['modellers', ...groups] };
  const detail = { name, assignee, users, groups, priority, due: dueDate !== null };
  return {
    kind: 'task',
    label: `task ${taskDefinitionKey} ${JSON.stringify(detail)}`,
    elementId: taskDefinitionKey,
    make: (values) =>
      engine.call(actor, `POST runtime/tasks/${id}`, { action: 'complete', variables: asVariables(values) }),
  };
}

export function workerMove(
  engine: RestEngine,
  { elementId }: Job,
  topics: ReadonlyMap<string, string>,
): Move {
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

export function eventMove(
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
