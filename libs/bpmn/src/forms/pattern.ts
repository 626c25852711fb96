import { RE2JS } from 're2js';

export const MAX_PATTERN_STEPS = 2_000;
const MAX_CHARACTERS = 10_000;

/** A modeller's regular expression. RE2 never backtracks, so a match costs at most `steps` for each character. */
export class Pattern {
  readonly steps: number;
  private readonly compiled: RE2JS;

  constructor(private readonly source: string) {
    if (source.length > MAX_PATTERN_STEPS)
      throw new Error(`A pattern may have ${MAX_PATTERN_STEPS} characters.`);
    try {
      this.compiled = RE2JS.compile(RE2JS.translateRegExp(source));
    } catch (cause) {
      const advice = 'A pattern may not look around or refer back.';
      throw new Error(
        `The server cannot enforce the pattern ${source}: ${(cause as Error).message}. ${advice}`,
        { cause },
      );
    }
    this.steps = this.compiled.programSize();
    if (this.steps > MAX_PATTERN_STEPS) throw new Error(`The pattern ${source} repeats too much.`);
  }

  /** Text of more than 10,000 characters matches no pattern. */
  test(text: string): boolean {
    return text.length <= MAX_CHARACTERS && this.compiled.matcher(text).find();
  }

  toString(): string {
    return this.source;
  }
}
