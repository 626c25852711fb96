import { setImmediate } from 'node:timers/promises';
import type { screening } from '@countersign/contracts';
import type { Matcher } from './matching/matcher.js';

const CHARACTERS_PER_TURN = 4_000;

/**
 * The matches of a batch's payments, found before its transaction begins. Long texts can take minutes, which neither
 * the process's other work nor an open transaction could wait out.
 */
export class Searches {
  private constructor(
    private readonly matcher: Matcher | undefined,
    private readonly found: Map<screening.ScreenedText[], screening.Match[]>,
  ) {}

  static async ahead(matcher: Matcher | undefined, payments: screening.ScreenedText[][]): Promise<Searches> {
    const found = new Map<screening.ScreenedText[], screening.Match[]>();
    let characters = 0;
    for (const texts of payments) {
      if (!matcher) break;
      if (characters > CHARACTERS_PER_TURN) characters = await setImmediate(0);
      found.set(texts, matcher.find(texts));
      for (const { text } of texts) characters += text.length;
    }
    return new Searches(matcher, found);
  }

  /** It searches again if the lists in force turn out to be others. */
  matchesOf(texts: screening.ScreenedText[], inForce: Matcher): screening.Match[] {
    return (inForce === this.matcher && this.found.get(texts)) || inForce.find(texts);
  }
}
