import type { screening } from '@countersign/contracts';

export type EntryParts = Pick<screening.WatchlistEntry, 'id' | 'name'> &
  Partial<Pick<screening.WatchlistEntry, 'aliases' | 'programmes'> & screening.EntryDetails>;

/** An entry in one form, whichever file it came from: every text on one line, and no blanks or repeats. */
export function entryOf(parts: EntryParts): screening.WatchlistEntry {
  const name = oneLine(parts.name);
  const aliases = distinct(parts.aliases).filter((alias) => alias !== name);
  const identifiers = (parts.identifiers ?? [])
    .map(({ type, value }) => ({ type: oneLine(type), value: oneLine(value) }))
    .filter(({ value }) => value !== '');
  return {
    id: oneLine(parts.id),
    name,
    aliases,
    programmes: distinct(parts.programmes),
    details: {
      kind: parts.kind ?? '',
      weakAliases: distinct(parts.weakAliases).filter((alias) => alias !== name && !aliases.includes(alias)),
      birthDates: distinct(parts.birthDates),
      addresses: distinct(parts.addresses),
      identifiers,
      nationalities: distinct(parts.nationalities),
      remarks: oneLine(parts.remarks ?? ''),
    },
  };
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The parts that are there, such as those of an address. */
export function joined(parts: (string | undefined)[], separator = ', '): string {
  return parts.filter((part) => part?.trim()).join(separator);
}

function distinct(texts: string[] = []): string[] {
  return [...new Set(texts.map(oneLine))].filter((text) => text !== '');
}
