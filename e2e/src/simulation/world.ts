import type { DomainName } from '@countersign/domain-catalogue';
import { Random } from './random.js';

/** How often each fault strikes: a probability where it spoils a move, a weight where it is a move of its own. */
const FAULTS = {
  'failing call': 0.05,
  'failing call to the weak step': 0.6,
  outage: 0.015,
  'lost call to Temporal': 0.15,
  crash: 0.03,
  zombie: 0.06,
  termination: 0.02,
  cancel: 0.02,
  'repeated request': 0.01,
  'time jump': 0.05,
  'lost message': 0.1,
  'lost acknowledgement': 0.1,
  'slow message': 0.15,
  'duplicate, same id': 0.04,
  'duplicate, new id': 0.04,
  forgery: 0.02,
  'deleted process': 0.03,
  'watchlist change': 0.025,
  disagreement: 0.2,
  'wrong person': 0.05,
};

const STEPS = ['reserveFunds', 'assessRisk', 'screenParties', 'checkReview', 'postJournalEntry', 'bookFunds'];

export type Fault = keyof typeof FAULTS;

export type Part = DomainName | 'saga database' | 'task service';

/** Something that may happen next. The scheduler picks one by weight, and nothing else runs until it is done. */
export interface Move {
  weight: number;
  make(): unknown;
}

/** The weight of whatever has been held up: it still happens, but usually after much else. */
export const SLOW = 0.03;

export const HOUR_MS = 3_600_000;

/** What the actors of one scenario share: chance, the clock, the faults and the record of what happened. */
export class World {
  readonly random: Random;
  readonly schedule: string[] = [];
  readonly tally: Record<string, number> = {};
  readonly down = new Set<Part>();
  /** An hour before midnight, so that the day of a limit can change. */
  now = Date.parse('2030-01-01T23:00:00Z');
  /** Faults strike only during the storm. */
  stormy = false;
  /** Fails far more often than the others, so that a saga gets as far as a late step and then fails there. */
  readonly weakStep: string;
  private readonly rates: Record<Fault, number>;

  constructor(seed: number) {
    this.random = new Random(seed);
    // Each seed has its own mix: a few faults often go deeper than all of them at once.
    const mix = Object.entries(FAULTS).map(([fault, rate]) => [fault, rate * this.random.pick([0, 1, 1, 3])]);
    this.rates = Object.fromEntries(mix) as Record<Fault, number>;
    this.weakStep = this.random.pick(STEPS);
  }

  readonly clock = (): Date => new Date(this.now);

  strikes(fault: Fault): boolean {
    const struck = this.stormy && this.random.chance(this.rates[fault]);
    if (struck) this.count(fault);
    return struck;
  }

  fault(fault: Fault, make: () => unknown): Move {
    return { weight: this.rates[fault], make: () => (this.count(fault), make()) };
  }

  count(what: string): void {
    this.tally[what] = (this.tally[what] ?? 0) + 1;
  }

  note(event: string): void {
    this.schedule.push(`${this.clock().toISOString().slice(5, -1)} ${readable(event)}`);
  }
}

/** The engine makes a loan's CorrelationID from a random id. A scenario has one loan at most. */
export function readable(text: string): string {
  return text.replace(/[0-9a-f-]{36}\.[0-9a-f]{24}/g, 'loan');
}

/** A fault of the simulation's making. Any other error is the product's. */
export class Unreachable extends Error {
  readonly code = 'ECONNRESET';
}

export function unlessUnreachable(error: unknown): void {
  if (!(error instanceof Unreachable)) throw error;
}
