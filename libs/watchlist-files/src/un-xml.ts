import type { screening } from '@countersign/contracts';
import { entryOf, joined, oneLine } from './entry.js';
import type { ReadList, TextFile } from './list-file.js';
import { readXmlRecords, type XmlElement } from './xml-records.js';

const NAME = ['FIRST_NAME', 'SECOND_NAME', 'THIRD_NAME', 'FOURTH_NAME'];
const ADDRESS = ['STREET', 'CITY', 'STATE_PROVINCE', 'ZIP_CODE', 'COUNTRY'];

/** The Security Council's consolidated list. */
export async function readUnXml(file: TextFile): Promise<Pick<ReadList, 'entries' | 'publishedOn'>> {
  const entries: screening.WatchlistEntry[] = [];
  const { dateGenerated } = await readXmlRecords(file, ['INDIVIDUAL', 'ENTITY'], (record) =>
    entries.push(readEntry(record)),
  );
  return { entries, publishedOn: dateGenerated?.slice(0, 10) };
}

function readEntry(entry: XmlElement): screening.WatchlistEntry {
  const isPerson = entry.name === 'INDIVIDUAL';
  const aliases = entry.all(`${entry.name}_ALIAS`);
  const isWeak = (alias: XmlElement) => alias.text('QUALITY').toLowerCase() === 'low';
  const namesOf = (alias: XmlElement) => namesIn(alias.text('ALIAS_NAME'), isPerson);
  const name = joined(
    NAME.map((part) => entry.text(part)),
    ' ',
  );
  return entryOf({
    id: entry.text('REFERENCE_NUMBER') || entry.text('DATAID'),
    name,
    kind: isPerson ? 'person' : 'organisation',
    aliases: [
      ...[name, entry.text('NAME_ORIGINAL_SCRIPT')].flatMap((text) => namesIn(text, isPerson)),
      ...aliases.filter((alias) => !isWeak(alias)).flatMap(namesOf),
    ],
    weakAliases: aliases.filter(isWeak).flatMap(namesOf),
    programmes: [entry.text('UN_LIST_TYPE')],
    birthDates: entry.all('INDIVIDUAL_DATE_OF_BIRTH').map(birthDateOf),
    addresses: entry.all(`${entry.name}_ADDRESS`).map((at) => joined(ADDRESS.map((part) => at.text(part)))),
    identifiers: entry
      .all('INDIVIDUAL_DOCUMENT')
      .map((document) => ({ type: document.text('TYPE_OF_DOCUMENT'), value: document.text('NUMBER') })),
    nationalities: entry.texts('NATIONALITY', 'VALUE'),
    remarks: entry.text('COMMENTS1'),
  });
}

const IN_ANOTHER_SCRIPT = /\(([^()\p{Script=Latin}]*[^\P{L}\p{Script=Latin}][^()\p{Script=Latin}]*)\)/gu;
const NOTE = /, born .*|\([^()]*\)/g;

/**
 * One element may hold several names between semicolons, the same name in its own script between brackets, and
 * after a person's name a note.
 */
function namesIn(element: string, isPerson: boolean): string[] {
  return oneLine(element)
    .slice(0, 2_000)
    .split(/;| [a-z]\) /)
    .flatMap((name) => [
      name.replace(isPerson ? NOTE : IN_ANOTHER_SCRIPT, ''),
      ...[...name.matchAll(IN_ANOTHER_SCRIPT)].map(([, inside = '']) => inside),
    ])
    .filter((name) => /[\p{L}\p{N}]/u.test(name));
}

function birthDateOf(birth: XmlElement): string {
  const range = joined([birth.text('FROM_YEAR'), birth.text('TO_YEAR')], '/');
  return birth.text('DATE').slice(0, 10) || birth.text('YEAR') || range;
}
