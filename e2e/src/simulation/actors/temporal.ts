import type { Database } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import type { NewRun, Workflows } from '@countersign/saga-host';
import { SLOW, Unreachable, type Move, type World } from '../world.js';
import { Attempts } from './attempts.js';
import { WorkflowRun } from './workflow-run.js';

type Key = Pick<NewRun, 'correlationId'>;

/** Stands in for Temporal. It is harsher: whenever it runs a workflow again, the whole history is lost. */
export class SimulatedTemporal implements Workflows {
  readonly attempts: Attempts;
  private readonly current = new Map<string, WorkflowRun>();
  private readonly everyRun: WorkflowRun[] = [];

  constructor(
    private readonly world: World,
    db: Database,
    domains: Domains,
  ) {
    this.attempts = new Attempts(world, { db, domains, workflows: this });
  }

  start(run: NewRun): Promise<void> {
    return this.answer(() => {
      if (!this.isRunning(run)) this.launch(run);
    });
  }

  wake(key: Key): Promise<boolean> {
    return this.answer(() => this.signal(key));
  }

  missing<Run extends Key>(runs: Run[]): Promise<Run[]> {
    return Promise.resolve(runs.filter((run) => !this.isRunning(run)));
  }

  isRunning({ correlationId }: Key): boolean {
    return this.current.has(correlationId);
  }

  signal({ correlationId }: Key): boolean {
    const workflow = this.current.get(correlationId);
    if (workflow) workflow.woken = true;
    return workflow !== undefined;
  }

  /** When the next timer of at most `longestMs` falls due. */
  nextTimer(longestMs: number): number | undefined {
    const due = [...this.current.values()].flatMap(({ waiting }) =>
      waiting && waiting.ms <= longestMs ? waiting.until : [],
    );
    return due.length > 0 ? Math.min(...due) : undefined;
  }

  moves(): Move[] {
    const awake = [...this.current.values()].flatMap(({ name, waiting, woken }) => {
      if (!waiting || !(woken || waiting.until <= this.world.now)) return [];
      const make = () => {
        this.world.note(`${name} wakes by ${woken ? 'a signal' : 'its timer'}`);
        waiting.resume();
      };
      return { weight: 0.5, make };
    });
    return [...this.attempts.moves(), ...awake];
  }

  faults(): Move[] {
    const { world } = this;
    return [...this.current.values()].flatMap((workflow) => [
      world.fault('crash', () => {
        world.note(`${workflow.name} dies with its worker`);
        workflow.halt();
        this.launch(workflow.run);
      }),
      world.fault('zombie', () => {
        world.note(`${workflow.name} is given up for dead, but goes on`);
        workflow.haunt(world.random.pick([1, 0.2, SLOW]));
        this.launch(workflow.run);
      }),
      world.fault('termination', () => {
        world.note(`${workflow.name} is terminated`);
        workflow.haunt(world.random.pick([1, SLOW]));
        this.current.delete(workflow.run.correlationId);
      }),
    ]);
  }

  haltAll(): void {
    for (const workflow of this.everyRun) workflow.halt();
  }

  private launch(run: NewRun): void {
    const { correlationId } = run;
    const earlier = this.everyRun.filter((other) => other.run.correlationId === correlationId);
    const workflow = new WorkflowRun(
      `${correlationId}#${earlier.length + 1}`,
      run,
      this.world,
      this.attempts,
    );
    this.everyRun.push(workflow);
    this.current.set(correlationId, workflow);
    this.world.note(`${workflow.name} starts`);
    void workflow.play().then(() => {
      if (this.current.get(correlationId) === workflow) this.current.delete(correlationId);
    });
  }

  /** A call that is lost looks the same as a caller that died between its commit and the call. */
  private answer<Result>(act: () => Result): Promise<Result> {
    if (!this.world.strikes('lost call to Temporal')) return Promise.resolve(act());
    const arrived = this.world.random.chance(0.3);
    this.world.note(arrived ? 'a reply from Temporal is lost' : 'a call to Temporal is lost');
    if (arrived) act();
    return Promise.reject(new Unreachable('Temporal did not answer.'));
  }
}
