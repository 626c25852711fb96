import { printProgress } from './print.js';

const EVERY_MS = 1_000;

/** A line a second at most, and none for work that is over sooner. */
export class Progress {
  private shownAt = performance.now();
  private shown = '';

  show(line: string): void {
    if (line === this.shown || performance.now() - this.shownAt < EVERY_MS) return;
    printProgress(line);
    this.shown = line;
    this.shownAt = performance.now();
  }
}
