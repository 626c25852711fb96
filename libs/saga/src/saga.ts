import type { Ending, HostActivities, ReviewResult } from './host-activities.js';
import { OUTAGE } from './names.js';
import { StepFailed, type Call, type Runtime } from './runtime.js';
import type { AnyStep, ArgsOf, StepAnswer, ValueOf } from './steps.js';

/**
 * A saga may be run again at any moment with no memory, while its earlier run is still going. So a story branches
 * only on answers that a database has recorded, and `unwind` undoes every step, not only those that it saw run.
 */
export interface Story {
  /** Throws `Stop` to unwind. */
  forward(): Promise<Ending>;
  /** Returns an ending only if it finds that the saga did not end as its cause says. */
  unwind(cause: Ending): Promise<Ending | undefined>;
}

/** The saga cannot go on, and is to end like this once it has unwound. */
export class Stop extends Error {
  constructor(readonly ending: Ending) {
    super(ending.status);
  }

  static rejected(reason: string): Stop {
    return new Stop({ status: 'rejected', reason });
  }

  static cancelled(): Stop {
    return new Stop({ status: 'cancelled', reason: 'CUST' });
  }
}

const AFTER_A_REFUSAL_MS = 600_000;

type StepOptions<S extends AnyStep> = Pick<Call, 'summary' | 'taskQueue'> & { args?: ArgsOf<S> };

/** What a story is told with. `Steps` are the activities that it may call. */
export class Saga<Steps extends Record<keyof Steps, AnyStep>> {
  /** Once people have been asked, an outage is waited out instead of wasting their work. */
  private patient = false;
  private heedCancel = true;

  constructor(
    readonly correlationId: string,
    private readonly runtime: Runtime,
  ) {}

  async tell(story: Story): Promise<Ending> {
    const ending = await this.host('recordEnding', 'Record the ending', { ending: await this.play(story) });
    this.runtime.show(ending.status);
    return ending;
  }

  /** Takes a step forward. A refusal, a cancel or an outage stops the story. */
  async step<Name extends keyof Steps & string>(
    name: Name,
    options: StepOptions<Steps[Name]>,
  ): Promise<ValueOf<Steps[Name]>> {
    const patience = this.patient ? 'unlimited' : 'bounded';
    const answer = await this.callStep(name, options, patience, this.heedCancel).catch((error: unknown) => {
      throw error instanceof StepFailed ? new Stop(OUTAGE) : error;
    });
    if ('refused' in answer) throw Stop.rejected(answer.refused);
    if ('cancelled' in answer) throw Stop.cancelled();
    return answer.value as ValueOf<Steps[Name]>;
  }

  /** Takes a step that must happen, such as an undo: retried without limit, with a repair task if it stays stuck. */
  async insist<Name extends keyof Steps & string>(
    name: Name,
    options: StepOptions<Steps[Name]>,
  ): Promise<ValueOf<Steps[Name]>> {
    for (;;) {
      const answer = await this.callStep(name, options, 'unlimited', false);
      if (!('refused' in answer || 'cancelled' in answer)) return answer.value as ValueOf<Steps[Name]>;
      await this.askForRepair(name, Date.now());
      await this.runtime.wait(AFTER_A_REFUSAL_MS, `Wait for a repair: ${name} was refused`);
    }
  }

  /** From now on an outage is waited out. A cancel or a deadline still stops the story. */
  bePatient(): void {
    this.patient = true;
  }

  /** Asks people, and waits for as long as the review's terms say. */
  async ask(review: string, round?: number): Promise<ReviewResult> {
    this.patient = true;
    for (let waited = false; ; waited = true) {
      const state = await this.host('checkReview', `Check the review: ${review}`, { review, round });
      if ('outcome' in state) {
        if (waited) this.runtime.show('processing');
        return state;
      }
      if (!waited) this.runtime.show('in_review', review);
      await this.runtime.wait(state.lookAgainInMs, `Wait for people: ${review}`);
    }
  }

  /** Asks for an approval that a cancel or its deadline withdraws. Anything but `approve` stops the story. */
  async approval(review: string, round?: number): Promise<void> {
    const { outcome, cancelRequested, pastDeadline } = await this.ask(review, round);
    if (outcome === 'withdrawn' && cancelRequested) throw Stop.cancelled();
    if (outcome === 'withdrawn' && pastDeadline) throw Stop.rejected('AB03');
    // MS03 is "reason not given": a caller never learns why people were asked, or what they said.
    if (outcome !== 'approve') throw Stop.rejected('MS03');
    // A cancel that is stored by now came second to the approval, and has lost.
    this.heedCancel = !cancelRequested;
  }

  /**
   * The point of no return of a story that has no step to bar. It stops the story if any run has begun to unwind;
   * otherwise any run that begins later is given `ending` as its cause, and must undo nothing.
   */
  async claim(ending: Ending): Promise<Ending> {
    const first = await this.host('claimEnding', 'Pass the point of no return', { ending });
    if (first.status !== ending.status) throw new Stop(first);
    return ending;
  }

  private async play(story: Story): Promise<Ending> {
    for (;;) {
      try {
        return await story.forward();
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        const cause = await this.host('beginUnwinding', 'Begin to unwind', { cause: error.ending });
        if (cause !== 'wait-out-the-outage') return (await story.unwind(cause)) ?? cause;
        this.patient = true;
      }
    }
  }

  private async callStep(
    activity: string,
    { args, ...options }: Pick<Call, 'summary' | 'taskQueue'> & { args?: unknown },
    patience: Call['patience'],
    heedCancel: boolean,
  ): Promise<StepAnswer<unknown>> {
    const input = { correlationIds: [this.correlationId], heedCancel, args };
    const whenStuck = (sinceMs: number) => this.askForRepair(activity, sinceMs);
    const answers = await this.runtime.call({ activity, input, patience, whenStuck, ...options });
    return (answers as [StepAnswer<unknown>])[0];
  }

  private askForRepair(step: string, sinceMs: number): Promise<void> {
    return this.host('raiseRepairTask', 'Ask an operator for help', { step, sinceMs });
  }

  private host<Name extends keyof HostActivities>(
    activity: Name,
    summary: string,
    rest: Omit<Parameters<HostActivities[Name]>[0], 'correlationId'>,
  ): ReturnType<HostActivities[Name]> {
    const input = { correlationId: this.correlationId, ...rest };
    const whenStuck =
      activity === 'raiseRepairTask' ? undefined : (sinceMs: number) => this.askForRepair(activity, sinceMs);
    return this.runtime.call({ activity, summary, input, patience: 'unlimited', whenStuck }) as ReturnType<
      HostActivities[Name]
    >;
  }
}
