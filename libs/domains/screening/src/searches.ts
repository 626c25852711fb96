import { setImmediate } from 'node:timers/promises';
import type { screening } from '@countersign/contracts';
import type { Matcher } from './matching/matcher.js';

type Texts = screening.ScreenedText[];

/** A single payment needs some thirty turns of the event loop, and during a file each waits for one of these. */
const TURN_MS = 1;

/**
 * Payments' matches, found before their transaction begins. Long texts can take minutes, which neither the process's
 * other work nor an open transaction could wait out.
 */
export class Searches {
  private readonly found = new WeakMap<Texts, { matcher: Matcher; matches: screening.Match[] }>();

  async ahead(matcher: Matcher | undefined, payments: Texts[]): Promise<void> {
    let turnEndsAt = performance.now() + TURN_MS;
    for (const texts of payments) {
      if (!matcher) return;
      const search = matcher.search(texts);
      while (this.found.get(texts)?.matcher !== matcher) {
        if (performance.now() > turnEndsAt)
          turnEndsAt = await setImmediate().then(() => performance.now() + TURN_MS);
        const step = search.next();
        if (step.done) this.found.set(texts, { matcher, matches: step.value });
      }
    }
  }

  /** It searches again if the lists in force turn out to be others. */
  matchesOf(texts: Texts, inForce: Matcher): screening.Match[] {
    const known = this.found.get(texts);
    return known?.matcher === inForce ? known.matches : inForce.find(texts);
  }
}
