import { median } from '../figure.js';

/** One way to use an operation. `prepare` is not timed. What it returns is, and rejects unless it succeeds. */
export interface Trial {
  operation: string;
  /** Tells it from the operation's other trials. */
  variant?: string | undefined;
  prepare(round: number): Promise<() => Promise<unknown>>;
}

export interface Timing {
  /** The median, by the name of the trial. */
  ms: Map<string, number>;
  /** Each operation that has no trial, and each trial that failed. */
  untimed: string[];
}

/** A trial is repeated `most` times, unless it has had `least` and, with its preparing, has taken `enoughMs`. */
export interface Rounds {
  least: number;
  most: number;
  enoughMs: number;
}

export async function timeAll(operations: string[], trials: Trial[], rounds: Rounds): Promise<Timing> {
  const tried = new Set(trials.map(({ operation }) => operation));
  const untimed: string[] = [];
  function miss(name: string, cause: string): void {
    untimed.push(name);
    console.log(`Not timed: ${name}. ${cause}`);
  }
  for (const name of operations) if (!tried.has(name)) miss(name, 'It has no trial.');
  const ms = new Map<string, number>();
  for (const trial of trials) {
    const name = trial.variant ? `${trial.operation} (${trial.variant})` : trial.operation;
    try {
      ms.set(name, median(await samplesOf(trial, rounds)));
    } catch (error) {
      miss(name, (error as Error).message.slice(0, 300));
    }
  }
  return { ms, untimed };
}

async function samplesOf(trial: Trial, { least, most, enoughMs }: Rounds): Promise<number[]> {
  const samples: number[] = [];
  const until = performance.now() + enoughMs;
  while (samples.length < least || (samples.length < most && performance.now() < until)) {
    const run = await trial.prepare(samples.length);
    const start = performance.now();
    await run();
    samples.push(performance.now() - start);
  }
  return samples;
}

/** Reads a table's key, such as `GET /v1/hits | ComplianceService.ListStoppedHits (blocked)`. */
export function namesIn(key: string): Pick<Trial, 'operation' | 'variant'>[] {
  const [names = '', variant] = key.replace(/\)$/, '').split(' (');
  return names.split(' | ').map((operation) => ({ operation, variant }));
}

export function joined(one: Timing, other: Timing): Timing {
  return { ms: new Map([...one.ms, ...other.ms]), untimed: [...one.untimed, ...other.untimed] };
}
