import type { screening } from '@countersign/contracts';

/** Each entry's version, by its id. */
export type Members = Map<string, string>;

export type Change = 'added' | 'changed' | 'removed';

export function idsThatWere(change: Change, before: Members, after: Members): string[] {
  if (change === 'removed') return [...before.keys()].filter((id) => !after.has(id));
  if (change === 'added') return [...after.keys()].filter((id) => !before.has(id));
  return [...after.keys()].filter((id) => before.has(id) && before.get(id) !== after.get(id));
}

export interface ListContent {
  members: Members;
  entries: screening.WatchlistEntry[];
  publishedOn?: string | undefined;
}

/** How a list differs from the one in force, and why a second person must agree to it, if one must. */
export function compareLists(
  before: ListContent,
  after: ListContent,
): { difference: screening.DifferenceCounts; heldBecause: string | undefined } {
  const count = (change: Change) => idsThatWere(change, before.members, after.members).length;
  const [oldNames, newNames] = [namesOf(before), namesOf(after)];
  const difference = {
    added: count('added'),
    changed: count('changed'),
    removed: count('removed'),
    namesRemoved: [...oldNames].filter((name) => !newNames.has(name)).length,
  };

  let heldBecause: string | undefined;
  if (isMany(difference.removed, before.members.size)) {
    heldBecause = `It drops ${difference.removed} of ${before.members.size} entries.`;
  } else if (isMany(difference.namesRemoved, oldNames.size, 5)) {
    heldBecause = `It drops ${difference.namesRemoved} of ${oldNames.size} names and aliases.`;
  } else if (before.publishedOn && after.publishedOn && after.publishedOn < before.publishedOn) {
    heldBecause = `It was published on ${after.publishedOn}, and the list in force on ${before.publishedOn}.`;
  }
  return { difference, heldBecause };
}

/** More than a hundred entries' worth; or more than ten and a twentieth; or more than two and half. */
function isMany(dropped: number, of: number, perEntry = 1): boolean {
  return dropped > 100 * perEntry || (dropped > 10 && dropped > of / 20) || (dropped > 2 && dropped > of / 2);
}

function namesOf({ entries }: ListContent): Set<string> {
  return new Set(entries.flatMap(({ name, aliases }) => [name, ...aliases]));
}
