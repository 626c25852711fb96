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
