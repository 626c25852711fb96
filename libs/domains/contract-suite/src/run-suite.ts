import type { ServiceDefinition } from '@countersign/contracts';
import { Refusal } from '@countersign/runtime';
import { Broken, Skipped } from './expecting.js';
import { Trial, type TrialOptions } from './trial.js';

export interface Check<Service> {
  /** Such as "reserve.tombstone". */
  id: string;
  promise: string;
  /** Set where payments run without the operations checked: what is then lacking. */
  neededFor?: string;
  run(trial: Trial<Service>): Promise<void>;
}

export interface Suite<Service> {
  definition: ServiceDefinition;
  /** Changes nothing. It shows that the implementation can be reached, and lets us in. */
  probe(service: Service): Promise<unknown>;
  /** The last one tidies up after the others, whatever became of them. */
  checks: Check<Service>[];
}

export interface Result {
  id: string;
  promise: string;
  outcome: 'kept' | 'broken' | 'skipped';
  detail?: string;
}

/** Yields each check's result as it ends. It throws only if the implementation cannot be called at all. */
export async function* runSuite<Service>(
  suite: Suite<Service>,
  options: TrialOptions<Service>,
): AsyncGenerator<Result> {
  const trial = new Trial(options);
  await Promise.all([suite.probe(trial.one), suite.probe(trial.two)]);
  for (const check of suite.checks) {
    const verdict = await check.run(trial).then(
      () => ({ outcome: 'kept' as const }),
      (error: unknown) => verdictOn(error, check.neededFor),
    );
    yield { id: check.id, promise: check.promise, ...verdict };
  }
}

function verdictOn(error: unknown, neededFor: string | undefined): Pick<Result, 'outcome' | 'detail'> {
  if (error instanceof Skipped) return { outcome: 'skipped', detail: error.message };
  if (error instanceof Broken) return { outcome: 'broken', detail: error.message };
  if (neededFor !== undefined && error instanceof Refusal && error.kind === 'unsupported') {
    return { outcome: 'skipped', detail: `Not implemented, so Countersign will lack ${neededFor}.` };
  }
  return {
    outcome: 'broken',
    detail: `A call failed: ${error instanceof Error ? error.message : String(error)}`,
  };
}
