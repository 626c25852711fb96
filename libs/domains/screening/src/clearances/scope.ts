import type { screening } from '@countersign/contracts';
import { digestOf } from '@countersign/domain-kit';

/**
 * What a later match must have in common with a cleared one, as one key. Of free text only the words that matched
 * count, since each invoice has another number. Evidence for the match counts too: people who cleared a namesake
 * have not cleared the same name with the listed passport.
 */
export function scopeOf(
  { customer, counterpartyName, counterpartyAccount }: screening.Relationship,
  match: screening.Match,
  isFreeText: boolean,
): string {
  const text = isFreeText ? match.matchedWords.join(' ') : match.screenedText;
  const evidence = new Set(match.evidence.filter(({ agrees }) => agrees).map(({ listed }) => listed));
  return digestOf(
    [customer, plain(counterpartyName), counterpartyAccount],
    [match.field, plain(text), [...evidence].sort()],
    [match.source, match.entryVersion],
  );
}

function plain(text: string): string {
  return text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();
}
