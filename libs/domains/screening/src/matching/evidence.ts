import type { screening } from '@countersign/contracts';
import { WordReader, isCore } from './reading/words.js';

/** What else speaks for or against a match. `texts` are all of the payment's, since a weak alias may be in any. */
export function evidenceOf(
  { birthDate, address, identifiers = [] }: Partial<screening.PartyDetails> = {},
  texts: string[],
  details: screening.EntryDetails | undefined,
): screening.Evidence[] {
  if (!details) return [];
  const reader = new WordReader();
  const keysOf = (text: string) => reader.read(text).map(({ term }) => term.key);
  const evidence: screening.Evidence[] = [];
  const agree = (kind: string, screened: string, listed: string | undefined) => {
    if (listed !== undefined) evidence.push({ kind, agrees: true, screened, listed });
  };

  for (const text of details.weakAliases.length > 0 ? texts : []) {
    const words = ` ${keysOf(text).join(' ')} `;
    const alias = details.weakAliases.find((weak) => words.includes(` ${keysOf(weak).join(' ')} `));
    agree('weak-alias', text, alias);
  }
  if (birthDate && details.birthDates.length > 0) {
    const listed = details.birthDates.find((dates) => covers(dates, birthDate));
    const all = details.birthDates.join(', ');
    evidence.push({ kind: 'birth-date', agrees: !!listed, screened: birthDate, listed: listed ?? all });
  }
  // Another number or address says nothing against a match: a party may have several.
  for (const identifier of identifiers) {
    const same = details.identifiers.find(({ value }) => identifierKey(value) === identifierKey(identifier));
    agree('identifier', identifier, same && `${same.type} ${same.value}`.trim());
  }
  if (address) {
    const known = new Set(keysOf(address));
    const isThere = (listed: string) => {
      const words = reader.read(listed).filter(isCore);
      const shared = words.filter(({ term }) => known.has(term.key)).length;
      return shared >= 2 && shared >= words.length / 2;
    };
    agree('address', address, details.addresses.find(isThere));
  }
  return evidence;
}

/** Without its spaces and stops. Every branch of a bank has the first eight characters of its BIC. */
export function identifierKey(identifier: string): string {
  const key = identifier.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
  return /^[A-Z]{6}[A-Z\d]{5}$/.test(key) ? key.slice(0, 8) : key;
}

/** `dates` is a year, a month or a day, or a range of those. */
function covers(dates: string, day: string): boolean {
  const [from = '', to = from] = dates.split('/');
  return day >= from && day.slice(0, to.length) <= to;
}
