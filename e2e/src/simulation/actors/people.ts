import type { TaskSide } from '@countersign/cases';
import { Refusal } from '@countersign/runtime';
import { broken } from '../checks/broken.js';
import type { Observation, TaskRow } from '../checks/observe.js';
import type { Move, World } from '../world.js';

export const OPERATOR = { subject: 'operator', roles: ['operators'] };
const SUPERVISOR = { subject: 'supervisor', roles: ['compliance', 'compliance-supervisors'] };
const OFFICERS = ['officer-1', 'officer-2', 'officer-3'].map((subject) => ({
  subject,
  roles: ['compliance'],
}));

const ON_A_HIT = ['approve', 'approve', 'approve', 'reject', 'block', 'block'];
const OTHERWISE = ['approve', 'approve', 'approve', 'reject'];

/** Works on the real engine's tasks, and keeps a record of its own of who said what. */
export class People {
  private readonly votes = new Map<string, { subject: string; decision: string }[]>();
  private readonly pace: number;

  constructor(
    private readonly world: World,
    private readonly side: TaskSide,
  ) {
    this.pace = world.random.pick([1, 0.5, 0.15]);
  }

  /** What the people of a review really decided, if they have. */
  verdict(correlationId: string, step: string): string | undefined {
    const [first, second, third] = (this.votes.get(`${correlationId} ${step}`) ?? []).map(
      ({ decision }) => decision,
    );
    if (!step.startsWith('sanctions-hit')) return first;
    return first === second ? first : third;
  }

  moves({ tasks, nextTimer }: Observation): Move[] {
    if (this.world.down.has('task service')) return [];
    const moves = tasks.map((task) => ({ weight: this.pace, make: () => this.complete(task) }));
    const timerIsDue = nextTimer !== null && Date.parse(nextTimer) <= this.world.now;
    return timerIsDue ? [...moves, { weight: 1, make: () => this.fireTimers() }] : moves;
  }

  faults({ tasks }: Observation): Move[] {
    if (this.world.down.has('task service')) return [];
    return tasks
      .filter(({ step }) => step !== '')
      .map(({ id, step, instanceId }) =>
        this.world.fault('deleted process', () => {
          this.world.note(`an operator deletes the process of ${id} ${step}`);
          return this.side.engine.instances.delete(OPERATOR, instanceId, 'Deleted by mistake.');
        }),
      );
  }

  private async complete(task: TaskRow): Promise<void> {
    const { world } = this;
    const review = `${task.id} ${task.step}`.trim();
    const earlier = this.votes.get(review) ?? [];
    const [first] = earlier;
    const fresh = OFFICERS.filter(({ subject }) => subject !== first?.subject);
    const [person, decisions] = choices(task, world.random.pick(fresh));
    const decision = this.choose(decisions, task.element === 'secondReview' ? first?.decision : undefined);
    const variables: Record<string, string> =
      decision === undefined ? { note: 'Chased.' } : { decision, reason: 'Checked.' };
    const submit = (caller: typeof person) =>
      this.side.engine.tasks.act(
        caller,
        task.taskId,
        { action: 'complete' },
        Object.entries(variables).map(([name, value]) => ({ name, value })),
      );

    if (task.element === 'secondReview' && first && world.strikes('wrong person')) {
      world.note(`${first.subject} tries to give the second review of ${review} too`);
      const refusal = await submit({ ...person, subject: first.subject }).catch((error: unknown) => error);
      if (!(refusal instanceof Refusal))
        broken('people decide', `One person gave both reviews of ${review}.`);
      return;
    }
    world.note(`${person.subject} completes ${task.element} of ${review}: ${decision ?? 'chased'}`);
    await submit(person);
    if (decision !== undefined) this.votes.set(review, [...earlier, { subject: person.subject, decision }]);
  }

  private choose(decisions: string[], colleagues: string | undefined): string | undefined {
    if (colleagues !== undefined && !this.world.strikes('disagreement')) return colleagues;
    return this.world.random.pick(decisions.filter((decision) => decision !== colleagues));
  }

  private async fireTimers(): Promise<void> {
    const { jobs } = this.side.engine;
    const { jobs: due } = await jobs.store.leaseDue(true, 100);
    this.world.note(`the engine fires ${due.length} of its timers`);
    for (const job of due) await jobs.run(job);
  }
}

/** Who does a task of the shipped models, and what they may decide. */
function choices({ element }: TaskRow, officer: typeof OPERATOR): [typeof OPERATOR, string[]] {
  switch (element) {
    case 'firstReview':
    case 'secondReview':
      return [officer, ON_A_HIT];
    case 'settleDisagreement':
      return [SUPERVISOR, ON_A_HIT];
    case 'chaseOverdue':
      return [SUPERVISOR, []];
    case 'repairStep':
    case 'repairDisbursal':
      return [OPERATOR, ['acknowledged']];
    default:
      return [officer, OTHERWISE];
  }
}
