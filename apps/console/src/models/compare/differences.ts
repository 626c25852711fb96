/** One thing in a model that has an identity, such as a task, a column or a field, with all that is said about it. */
export interface Item {
  id: string;
  type: string;
  label: string;
  properties: Map<string, { label: string; value: string }>;
}

export interface Difference extends Omit<Item, 'properties'> {
  how: 'added' | 'removed' | 'changed';
  properties: { label: string; before: string | undefined; after: string | undefined }[];
}

export function differencesOf(before: Item[], after: Item[]): Difference[] {
  const [was, is] = [byIdentity(before), byIdentity(after)];
  return [...new Map([...was, ...is])].flatMap(([identity, item]): Difference[] => {
    const [old, now] = [was.get(identity)?.properties, is.get(identity)?.properties];
    const properties = [...new Map([...(old ?? []), ...(now ?? [])])]
      .map(([name, { label }]) => ({ label, before: old?.get(name)?.value, after: now?.get(name)?.value }))
      .filter((property) => property.before !== property.after);
    if (old && now && properties.length === 0) return [];
    return [{ ...item, how: old && now ? 'changed' : now ? 'added' : 'removed', properties }];
  });
}

/** A repeated id hides nothing, and nor does a change of type. */
function byIdentity(items: Item[]): Map<string, Item> {
  const found = new Map<string, Item>();
  for (const item of items) put(found, `${item.type} ${item.id}`, item);
  return found;
}

/** Sets it under a name that is still free. */
export function put<Value>(map: Map<string, Value>, name: string, value: Value): void {
  map.set(map.has(name) ? `${name} ${countOf(map, name)}` : name, value);
}

const repeats = new WeakMap<object, Map<string, number>>();

function countOf(map: object, name: string): number {
  const counts = repeats.get(map) ?? new Map<string, number>();
  const count = (counts.get(name) ?? 1) + 1;
  repeats.set(map, counts.set(name, count));
  return count;
}
