import { setImmediate } from 'node:timers/promises';
import type { screening } from '@countersign/contracts';
import { evidenceOf, identifierKey } from './evidence.js';
import { NameFinder, type Stepwise } from './finding/name-finder.js';

export interface ListedEntry {
  source: string;
  listVersion: number;
  entryVersion: string;
  entry: screening.WatchlistEntry;
}

interface Finding {
  listed: ListedEntry;
  matchedName: string;
  score: number;
  words: screening.WordPair[];
}

/** A shorter number is too often somebody else's as well. */
const SHORTEST_IDENTIFIER = 8;
/** A BIC, or a word as long as an IBAN or an LEI. In free text, any other number is too often an invoice's. */
const IDENTIFIER_IN_TEXT = /\b(?:[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?|(?=\d*[A-Za-z])[A-Za-z\d]{15,})\b/g;
/** From here on an address names a further party. The rest is not searched, since streets are named after people. */
const CARE_OF = /\b(?:c\/o|care of|attn|f\/?b\/?o|on behalf of)\b.*/i;
const NAMES_PER_TURN = 250;
const MAX_RECENT = 1_000;
/** A match travels to its case, and some entries have hundreds of aliases or addresses. */
const SHOWN = 20;

/** Finds the entries that a payment's texts may mean. docs/screening.md gives the rules. */
export class Matcher {
  private readonly byIdentifier = new Map<string, { listed: ListedEntry; value: string }[]>();
  /** A file names one debtor in every payment, and often one remittance text. */
  private readonly recent = { name: new Map<string, Finding[]>(), freeText: new Map<string, Finding[]>() };

  private constructor(private readonly names: NameFinder<ListedEntry>) {}

  /** Builds the index a little at a time, so that the process goes on serving meanwhile. */
  static async of(entries: ListedEntry[]): Promise<Matcher> {
    const count = entries.reduce((names, { entry }) => names + 1 + entry.aliases.length, 0);
    const matcher = new Matcher(new NameFinder(count));
    let added = 0;
    for (const listed of entries) {
      const { name, aliases, details } = listed.entry;
      for (const text of [name, ...aliases]) {
        matcher.names.add(listed, text, details?.kind ?? '');
        if (++added % NAMES_PER_TURN === 0) await setImmediate();
      }
      for (const { value } of details?.identifiers ?? []) matcher.addIdentifier(listed, value);
    }
    return matcher;
  }

  /** At most one match for each text and entry, the best first. */
  find(texts: screening.ScreenedText[]): screening.Match[] {
    for (const search = this.search(texts); ;) {
      const step = search.next();
      if (step.done) return step.value;
    }
  }

  /** The same, for a caller that lets other work in: a text of the lists' commonest words takes seconds. */
  *search(texts: screening.ScreenedText[]): Stepwise<screening.Match[]> {
    const matches: screening.Match[] = [];
    for (const screened of texts) {
      const findings = yield* this.findingsOf(screened);
      if (findings.length === 0) continue;
      const best = new Map<ListedEntry, Finding>();
      for (const finding of findings) {
        if (finding.score > (best.get(finding.listed)?.score ?? 0)) best.set(finding.listed, finding);
      }
      for (const finding of best.values()) matches.push(matchOf(finding, screened, texts));
    }
    return matches.sort((a, b) => b.score - a.score);
  }

  private *findingsOf({ text, freeText = false, party }: screening.ScreenedText): Stepwise<Finding[]> {
    const careOf = party?.address?.match(CARE_OF)?.[0];
    return [
      ...(yield* this.byName(text, freeText)),
      ...(careOf ? yield* this.byName(careOf, true) : []),
      ...this.byIdentifiers(party?.identifiers ?? []),
      ...this.byIdentifiers((freeText && text.match(IDENTIFIER_IN_TEXT)) || []),
    ];
  }

  private *byName(text: string, freeText: boolean): Stepwise<Finding[]> {
    const recent = freeText ? this.recent.freeText : this.recent.name;
    let findings = recent.get(text);
    if (!findings) {
      findings = (yield* this.names.find(text, freeText)).map(({ name, score, words }) => ({
        listed: name.entry,
        matchedName: name.text,
        score,
        words,
      }));
      if (recent.size === MAX_RECENT) recent.clear();
      recent.set(text, findings);
    }
    return findings;
  }

  private byIdentifiers(identifiers: string[]): Finding[] {
    return identifiers.flatMap((screened) =>
      (this.byIdentifier.get(identifierKey(screened)) ?? []).map(({ listed, value }) => ({
        listed,
        matchedName: listed.entry.name,
        score: 1,
        words: [{ screened, listed: value, how: 'identifier' }],
      })),
    );
  }

  private addIdentifier(listed: ListedEntry, value: string): void {
    const key = identifierKey(value);
    if (key.length < SHORTEST_IDENTIFIER) return;
    const same = this.byIdentifier.get(key);
    if (same) same.push({ listed, value });
    else this.byIdentifier.set(key, [{ listed, value }]);
  }
}

function matchOf(
  { listed, matchedName, score, words }: Finding,
  { field, text, party }: screening.ScreenedText,
  all: screening.ScreenedText[],
): screening.Match {
  const { source, listVersion, entryVersion, entry } = listed;
  const texts = all.map((screened) => screened.text);
  return {
    field,
    screenedText: text,
    source,
    listVersion,
    entryId: entry.id,
    entryVersion,
    entryName: entry.name,
    matchedName,
    matchedWords: words.flatMap(({ screened }) => screened.split(' ')),
    words,
    score: Math.round(score * 1000) / 1000,
    evidence: evidenceOf(party, texts, entry.details),
    party,
    programmes: entry.programmes,
    entryAliases: entry.aliases.slice(0, SHOWN),
    entryDetails: entry.details && abridged(entry.details),
  };
}

function abridged(details: screening.EntryDetails): screening.EntryDetails {
  return {
    kind: details.kind,
    weakAliases: details.weakAliases.slice(0, SHOWN),
    birthDates: details.birthDates.slice(0, SHOWN),
    addresses: details.addresses.slice(0, SHOWN),
    identifiers: details.identifiers.slice(0, SHOWN),
    nationalities: details.nationalities.slice(0, SHOWN),
    remarks: /^.{0,1000}/su.exec(details.remarks)?.[0] ?? '',
  };
}
