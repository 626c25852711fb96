import { z } from 'zod';

/** One page of `found`, which was fetched with room for one more. `next` is empty on the last page. */
export function pageOf<Item>(
  found: Item[],
  limit: number,
  placeOf: (last: Item) => unknown,
): { items: Item[]; next: string } {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    items: found.slice(0, limit),
    next: last === undefined ? '' : cursorOf(placeOf(last)),
  };
}

export function cursorOf(place: unknown): string {
  return Buffer.from(JSON.stringify(place)).toString('base64url');
}

/** Reads a page's `next` back into the place that it stands for. An empty one asks for the first page. */
export function cursor<Place>(place: z.ZodType<Place>): z.ZodType<Place | undefined, string> {
  return z.string().transform((text, context) => {
    if (text === '') return undefined;
    try {
      return place.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
    } catch {
      context.addIssue({ code: 'custom', message: 'must be the "next" of an earlier page' });
      return z.NEVER;
    }
  });
}

/** Zero, which is how proto3 leaves a number out, asks for the most. */
export function pageLimit(most: number): z.ZodType<number, number> {
  return z
    .int()
    .min(0)
    .max(most, `must be at most ${most}`)
    .transform((limit) => limit || most);
}
