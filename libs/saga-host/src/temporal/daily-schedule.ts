import { BackgroundLoop } from '@countersign/runtime';
import { TASK_QUEUE } from '@countersign/saga';
import { ScheduleAlreadyRunning, type Client } from '@temporalio/client';

export interface DailySchedule {
  /** It also names the schedule. */
  workflowType: string;
  /** With none, it runs only when somebody triggers it. */
  times: { hour: number; minute: number }[];
  timeZone: string;
}

const DEADLINE_MS = 10_000;
const HOUR_MS = 3_600_000;

/** Keeps a Temporal schedule as configured, also after Temporal has lost its store. One that an operator paused stays so. */
export function keepSchedule(
  client: Client,
  { workflowType, times, timeZone }: DailySchedule,
): BackgroundLoop {
  const scheduleId = `${TASK_QUEUE}-${workflowType}`;
  const wanted = {
    spec: { calendars: times, timezone: timeZone },
    action: { type: 'startWorkflow', workflowType, taskQueue: TASK_QUEUE },
    policies: { overlap: 'SKIP', catchupWindow: 24 * HOUR_MS },
  } as const;

  async function createOrUpdate(): Promise<undefined> {
    try {
      await client.schedule.create({ scheduleId, ...wanted });
    } catch (error) {
      if (!(error instanceof ScheduleAlreadyRunning)) throw error;
      await client.schedule.getHandle(scheduleId).update(({ state }) => ({ ...wanted, state }));
    }
  }

  return new BackgroundLoop({
    name: `scheduling ${workflowType}`,
    pollMs: HOUR_MS,
    work: () => client.withDeadline(Date.now() + DEADLINE_MS, createOrUpdate),
  });
}
