import { hash } from 'node:crypto';

/** A scenario's only source of chance: the SHA-256 of its seed and a counter. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  /** From 0, and below 1. */
  fraction(): number {
    return hash('sha256', `${this.seed} ${this.draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  weighted<Item extends { weight: number }>(items: readonly Item[]): Item {
    let left = this.fraction() * items.reduce((sum, { weight }) => sum + weight, 0);
    return items.find(({ weight }) => (left -= weight) < 0) ?? (items.at(-1) as Item);
  }
}
