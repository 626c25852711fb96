import { hash } from 'node:crypto';

/** The same seed gives the same choices, on any machine. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  below(bound: number): number {
    return hash('sha256', `${this.seed} ${this.draws++}`, 'buffer').readUInt32BE() % bound;
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}
