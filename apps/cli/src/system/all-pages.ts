import type { KeysetPage } from '@countersign/client';

/** The items of every page. `page` is given the `next` of the one before. */
export async function allPages<Item>(page: (after?: string) => Promise<KeysetPage<Item>>): Promise<Item[]> {
  const all: Item[] = [];
  let after: string | undefined;
  do {
    const { items, next } = await page(after);
    all.push(...items);
    after = next;
  } while (after !== undefined);
  return all;
}

/** The same, of a listing whose pages have no `next`: each begins after the last item of the one before. */
export function allItems<Item>(
  page: (last: Item | undefined, limit: number) => Promise<{ items: Item[] }>,
): Promise<Item[]> {
  const limit = 100;
  let last: Item | undefined;
  return allPages(async () => {
    const { items } = await page(last, limit);
    last = items.at(-1);
    return items.length < limit ? { items } : { items, next: '' };
  });
}
