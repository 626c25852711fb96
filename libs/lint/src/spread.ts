/** Gives each item that can be reached from a source the value of the nearest one, in a single pass. */
export function spread<Item, Value>(
  sources: Iterable<readonly [Item, Value]>,
  next: (item: Item) => Iterable<Item>,
): Map<Item, Value> {
  const values = new Map(sources);
  for (const [item, value] of values) {
    for (const neighbour of next(item)) if (!values.has(neighbour)) values.set(neighbour, value);
  }
  return values;
}

/** The same steps, taken backwards. */
export function reversed<Item>(items: Item[], next: (item: Item) => Item[]): (item: Item) => Item[] {
  const previous = new Map(items.map((item): [Item, Item[]] => [item, []]));
  for (const item of items) for (const neighbour of next(item)) previous.get(neighbour)?.push(item);
  return (item) => previous.get(item) ?? [];
}
