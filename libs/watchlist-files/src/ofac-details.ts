import type { screening } from '@countersign/contracts';
import type { EntryParts } from './entry.js';

const KINDS = new Map([
  ['individual', 'person'],
  ['vessel', 'vessel'],
  ['aircraft', 'aircraft'],
]);

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const DATE = new RegExp(`(?:(?:(\\d\\d) )?(${MONTHS.join('|')}) )?(\\d{4})`, 'g');

/** What OFAC lists as it does a document, though it identifies nobody. */
const NOT_AN_IDENTIFIER =
  /^(Gender|Website|Email|Phone|Telephone|Fax|POB|Linked To|Organization|Executive Order|CAATSA|Additional|Secondary|Transactions|For more|Effective|Listing|Target|(Former|Other) Vessel|Vessel (Year|Type)|Aircraft (Model|Operator|Manufacture(r$|r | Date)))/;

/** A label, a number that may come in groups, and perhaps its country and dates. */
const DOCUMENT =
  /^(?<type>[A-Z][^\d]{1,70}?) (?<value>(?:(?:[A-Z]{1,3} )?(?=\S*\d)[A-Za-z\d][\w./-]*(?: (?=\S*\d)[A-Z\d][A-Z\d./-]*)*)|(?<=BIC )[A-Z\d]{8,11})(?: \(.*| issued .*| expires .*)?$/;
/** Labels that end in what would otherwise be taken for the start of the number. */
const LABEL_ENDING = /^(ID|NIT|RUC|RFC|RIF|SSN|DNI|NIF|CIF|XBT|ETH|LTC|ZEC|XMR|BSV|BCH|BTG|ETC|XRP|XVG|TRX) /;

export function ofacKind(type: string): string {
  return KINDS.get(type.toLowerCase()) ?? 'organisation';
}

/** From such as `02 May 1971`, `circa 1960` or `1967 to 1969`. */
export function ofacBirthDate(text: string): string {
  const dates = [...text.matchAll(DATE)].map(([, day, month, year]) =>
    [year, month && String(MONTHS.indexOf(month) + 1).padStart(2, '0'), day].filter(Boolean).join('-'),
  );
  return dates.slice(0, 2).join('/');
}

export function isIdentifier({ type }: screening.Identifier): boolean {
  return !NOT_AN_IDENTIFIER.test(type);
}

type Found = Required<Pick<EntryParts, 'weakAliases' | 'birthDates' | 'nationalities' | 'identifiers'>>;

/** The CSV files have no columns for these, and give them in the remarks, between semicolons. */
export function detailsInRemarks(remarks: string): Found {
  const found: Found = { weakAliases: [], birthDates: [], nationalities: [], identifiers: [] };
  for (const part of remarks.replace(/\.$/, '').split('; ')) {
    const remark = part.replace(/^alt\. /, '');
    const weakAlias = /^[afn]\.k\.a\. '(.+)'$/.exec(remark)?.[1];
    const nationality = /^(?:nationality|citizen) (.+)/.exec(remark)?.[1];
    if (weakAlias) found.weakAliases.push(weakAlias);
    else if (nationality) found.nationalities.push(nationality);
    else if (remark.startsWith('DOB ')) found.birthDates.push(ofacBirthDate(remark));
    else found.identifiers.push(...documentIn(remark).filter(isIdentifier));
  }
  return found;
}

function documentIn(remark: string): screening.Identifier[] {
  const { type, value } = DOCUMENT.exec(remark.slice(0, 300))?.groups ?? {};
  if (!type || !value) return [];
  const ending = LABEL_ENDING.exec(value)?.[1];
  return [ending ? { type: `${type} ${ending}`, value: value.slice(ending.length + 1) } : { type, value }];
}
