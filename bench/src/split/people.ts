import { setTimeout as sleep } from 'node:timers/promises';
import { sketch } from '@countersign/bpmn';
import type { ProcessApi } from '../engines/rest.js';
import { domainTask } from './domains.js';

const TIMER_MS = 1_000;
const LOOK_AGAIN_MS = 250;
const GIVE_UP_MS = 180_000;

/** How late a timer fired, how long a request took, and how long an async job kept the next person waiting. */
export type Waits = Record<'timer' | 'request' | 'job', number[]>;

export const noWaits = (): Waits => ({ timer: [], request: [], job: [] });

/** Human work: a timer, one person's task, an async notice to the next person, and their task. */
export class People {
  cases = 0;

  constructor(private readonly engine: { api: ProcessApi }) {}

  deploy(port: number): Promise<void> {
    return this.engine.api.deploy(
      'case',
      `<intermediateCatchEvent id="wait">${sketch.timer('timeDuration', `PT${TIMER_MS / 1_000}S`)}</intermediateCatchEvent>`,
      sketch.userTasks('first', 'second'),
      domainTask(port, 'notify'),
      '<endEvent id="end"/>',
      'start -> wait -> first -> notify -> second -> end',
    );
  }

  /** Takes one case to its end. A task's delay is read from its `createTime`, so looking seldom does not add to it. */
  async work(waits: Waits): Promise<void> {
    const call = async <Answer>(user: string, path: string, body?: object) => {
      const sentAt = performance.now();
      const answer = await this.engine.api.call<Answer>(user, path, body);
      waits.request.push(performance.now() - sentAt);
      return answer;
    };
    const { id, startTime } = await call<{ id: string; startTime: string }>(
      'modeller',
      'runtime/process-instances',
      { processDefinitionKey: 'case', variables: [{ name: 'correlationId', value: `case-${++this.cases}` }] },
    );

    async function doTask(user: string, dueAt: number): Promise<number> {
      await sleep(Math.max(0, dueAt - Date.now()));
      while (Date.now() - dueAt < GIVE_UP_MS) {
        await sleep(LOOK_AGAIN_MS);
        const { data } = await call<{ data: { id: string; createTime: string }[] }>(
          user,
          `runtime/tasks?candidateGroup=compliance&processInstanceId=${id}`,
        );
        const [task] = data;
        if (!task) continue;
        await call(user, `runtime/tasks/${task.id}`, { action: 'claim', assignee: user });
        await call(user, `runtime/tasks/${task.id}`, { action: 'complete' });
        return Math.max(0, Date.parse(task.createTime) - dueAt);
      }
      throw new Error(`Expected a task for ${user} in ${id}, but none came.`);
    }
    waits.timer.push(await doTask('officer-1', Date.parse(startTime) + TIMER_MS));
    waits.job.push(await doTask('officer-2', Date.now()));
  }
}
