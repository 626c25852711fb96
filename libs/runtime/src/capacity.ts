import { Refusal } from './refusal.js';

/** How many calls a server works on at once, by one protocol. */
export const MAX_CALLS = 1_024;

/** Turns away at once what would otherwise queue without bound. */
export class Capacity {
  private taken = 0;
  private readonly full: Refusal;

  constructor(
    private readonly size: number,
    what: string,
  ) {
    this.full = new Refusal('overloaded', `This node already has ${size} ${what}. Try again in a second.`);
  }

  /** Throws a `Refusal` if it is full. Otherwise call `leave` afterwards, once. */
  enter(): void {
    if (this.taken >= this.size) throw this.full;
    this.taken++;
  }

  leave(): void {
    this.taken--;
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    this.enter();
    try {
      return await work();
    } finally {
      this.leave();
    }
  }
}
