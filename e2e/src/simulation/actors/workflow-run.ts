import { STORIES, type PaymentSteps } from '@countersign/payment-sagas';
import {
  STEP_RETRIES,
  Saga,
  StepFailed,
  straightThrough,
  type Call,
  type Runtime,
  type StraightThrough,
} from '@countersign/saga';
import type { NewRun } from '@countersign/saga-host';
import { SLOW, unlessUnreachable, type World } from '../world.js';
import type { Attempts, Failure, Owner } from './attempts.js';

const STUCK_AFTER_ATTEMPTS = 6;
/** The longest timer there is: it is the simulation that times attempts out. */
const NEVER_MS = 2 ** 31 - 1;

class Halted extends Error {}

/** One run of a workflow, which starts with no memory: the real fast path, and then the real story. */
export class WorkflowRun implements Runtime, Owner {
  pace = 1;
  woken = false;
  waiting: { ms: number; until: number; resume: () => void } | undefined;
  private zombie = false;
  private tried: StraightThrough['steps'] = [];
  /** How the present call fails, and for how many attempts. */
  private spell: (Failure & { attempts: number }) | undefined;
  private readonly halting = new AbortController();
  private readonly halted = new Promise<never>((_, reject) => {
    this.halting.signal.onabort = () => reject(new Halted());
  });

  constructor(
    readonly name: string,
    readonly run: NewRun,
    private readonly world: World,
    private readonly attempts: Attempts,
  ) {
    this.halted.catch(() => undefined);
  }

  /** Resolves when it has ended or been halted. */
  async play(): Promise<void> {
    const { saga: name, correlationId } = this.run;
    const firstAttempts = new Proxy(
      {},
      { get: (_, activity: string) => (input: unknown) => this.attempt({ activity, input }, 1) },
    );
    try {
      const fast = await straightThrough(
        STORIES,
        firstAttempts,
      )({ saga: name, correlationId, attemptMs: NEVER_MS });
      if (fast.ending) return;
      this.tried = fast.steps;
      const saga = new Saga<PaymentSteps>(correlationId, this);
      await saga.tell(STORIES[name as keyof typeof STORIES](saga));
    } catch (error) {
      if (!(error instanceof Halted)) this.attempts.report(error);
    }
  }

  halt(): void {
    this.pace = 0;
    this.waiting = undefined;
    this.halting.abort();
  }

  /** Temporal has given up on it, but its process goes on calling until it would need a timer. */
  haunt(pace: number): void {
    this.zombie = true;
    this.pace = pace;
    if (this.waiting) this.halt();
  }

  async call(call: Call): Promise<unknown> {
    const tried = this.tried.shift();
    if (tried && tried.step !== call.activity) {
      throw new Error(
        `Expected the story to ask for ${tried.step} again, but it asked for ${call.activity}.`,
      );
    }
    if (tried && !tried.failed) return tried.answer;
    const sinceMs = this.world.now;
    for (let attempt = tried ? 2 : 1; ; attempt++) {
      try {
        return await this.attempt(call, attempt);
      } catch (error) {
        unlessUnreachable(error);
      }
      if (call.patience === 'bounded' && attempt === STEP_RETRIES.attempts)
        throw new StepFailed(call.activity);
      if (attempt === STUCK_AFTER_ATTEMPTS) await call.whenStuck?.(sinceMs);
    }
  }

  async wait(ms: number): Promise<void> {
    if (this.zombie) throw new Halted();
    const ended = new Promise<void>((resume) => (this.waiting = { ms, until: this.world.now + ms, resume }));
    await Promise.race([this.halted, ended]);
    this.waiting = undefined;
    this.woken = false;
  }

  show(): void {
    // Search attributes decide nothing.
  }

  private async attempt(call: Pick<Call, 'activity' | 'input'>, attempt: number): Promise<unknown> {
    const { world } = this;
    if (this.pace === 0) throw new Halted();
    const fault = call.activity === world.weakStep ? 'failing call to the weak step' : 'failing call';
    if (attempt === 1) this.spell = world.strikes(fault) ? badSpell(world) : undefined;
    const failure = world.stormy && attempt <= (this.spell?.attempts ?? 0) ? this.spell : undefined;
    return Promise.race([this.halted, this.attempts.make(this, call, { isRetry: attempt > 1, failure })]);
  }
}

function badSpell({ random }: World): Failure & { attempts: number } {
  return {
    kind: random.pick([
      'never arrives',
      'is rolled back',
      'times out',
      'times out',
      'times out',
      'loses its reply',
    ]),
    attempts: random.pick([1, 2, STEP_RETRIES.attempts, STEP_RETRIES.attempts, STUCK_AFTER_ATTEMPTS + 1]),
    writesBefore: random.pick([0, 0, 0, 0, 1, 2]),
    latePace: random.pick([SLOW, SLOW / 10]),
  };
}
