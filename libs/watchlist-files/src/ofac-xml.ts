import type { screening } from '@countersign/contracts';
import { entryOf, joined } from './entry.js';
import { refuse, type ReadList, type TextFile } from './list-file.js';
import { isIdentifier, ofacBirthDate, ofacKind } from './ofac-details.js';
import { readXmlRecords, type XmlElement } from './xml-records.js';

const ADDRESS = ['address1', 'address2', 'address3', 'city', 'stateOrProvince', 'postalCode', 'country'];
/** OFAC spells it so. */
const HEADER = 'publshInformation';

/** OFAC's SDN.XML. */
export async function readOfacXml(file: TextFile): Promise<Pick<ReadList, 'entries' | 'publishedOn'>> {
  const entries: screening.WatchlistEntry[] = [];
  let header: XmlElement | undefined;
  await readXmlRecords(file, ['sdnEntry', HEADER], (record) => {
    if (record.name === HEADER) header = record;
    else entries.push(readEntry(record));
  });

  const count = header?.text('Record_Count');
  if (count && Number(count) !== entries.length)
    refuse(file, `says that it has ${count} entries, but has ${entries.length}`);
  const [, month, day, year] = /^(\d\d)\/(\d\d)\/(\d{4})$/.exec(header?.text('Publish_Date') ?? '') ?? [];
  return { entries, publishedOn: year && [year, month, day].join('-') };
}

function readEntry(entry: XmlElement): screening.WatchlistEntry {
  const aliases = entry.all('akaList', 'aka');
  const isWeak = (alias: XmlElement) => alias.text('category') === 'weak';
  return entryOf({
    id: entry.text('uid'),
    name: nameOf(entry),
    kind: ofacKind(entry.text('sdnType')),
    aliases: aliases.filter((alias) => !isWeak(alias)).map(nameOf),
    weakAliases: aliases.filter(isWeak).map(nameOf),
    programmes: entry.texts('programList', 'program'),
    birthDates: entry.texts('dateOfBirthList', 'dateOfBirthItem', 'dateOfBirth').map(ofacBirthDate),
    addresses: entry.all('addressList', 'address').map((at) => joined(ADDRESS.map((part) => at.text(part)))),
    identifiers: [
      ...entry.all('idList', 'id').map((id) => ({ type: id.text('idType'), value: id.text('idNumber') })),
      ...entry.texts('vesselInfo', 'callSign').map((value) => ({ type: 'Call sign', value })),
    ].filter(isIdentifier),
    nationalities: [
      ...entry.texts('nationalityList', 'nationality', 'country'),
      ...entry.texts('citizenshipList', 'citizenship', 'country'),
    ],
    remarks: entry.text('remarks'),
  });
}

/** As the CSV files write it. */
function nameOf(element: XmlElement): string {
  return joined([element.text('lastName'), element.text('firstName')]);
}
