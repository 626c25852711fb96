import { csvRows, type Row } from './csv-rows.js';
import { entryOf, oneLine } from './entry.js';
import { refuse, type ReadList, type TextFile } from './list-file.js';

/** Each column, with the headings that it may have, less their case and punctuation. */
const HEADINGS = {
  id: /^(id|entryid|ref|reference)$/,
  name: /^(name|fullname)$/,
  kind: /^(kind|type)$/,
  aliases: /^(alias|aliases|aka)$/,
  weakAliases: /^weakalias(es)?$/,
  programmes: /^program(me)?s?$/,
  birthDates: /^(birthdates?|dateofbirth|dob)$/,
  addresses: /^address(es)?$/,
  identifiers: /^identifiers?$/,
  nationalities: /^nationalit(y|ies)$/,
  remarks: /^(remarks?|notes?|comments?)$/,
};

type Column = keyof typeof HEADINGS;

const KINDS = new Map([
  ['individual', 'person'],
  ['organization', 'organisation'],
  ['entity', 'organisation'],
  ['company', 'organisation'],
]);
const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_LINES = 20;

/** A bank's own list as a spreadsheet saves it. A cell may hold several values, between `;`, `|` or line breaks. */
export async function readOwnCsv(file: TextFile): Promise<Omit<ReadList, 'source'>> {
  const rows = await csvRows(file, delimiterOf(file));
  const headerAt = rows.findIndex(({ cells }) => isHeader(cells));
  const header = rows[headerAt]?.cells ?? [];
  const columns = header.map(columnOf);
  const repeated = columns.find((column, index) => column && columns.indexOf(column) !== index);
  if (repeated) refuse(file, `has two columns for ${repeated}`);
  const width = header.findLastIndex((heading) => heading !== '') + 1;

  const readRow = ({ cells, line }: Row) => {
    if (cells.length < width)
      refuse(file, `line ${line} has ${cells.length} of the header's ${width} columns; is the file cut off?`);
    if (cells.slice(header.length).some((cell) => cell !== ''))
      refuse(file, `line ${line} has more columns than the header; put a name with a comma in quotes`);
    const cell = (column: Column) => cells[columns.indexOf(column)] ?? '';
    const values = (column: Column) => cell(column).split(/[;|\r\n]/);
    if (cell('name') === '') refuse(file, `line ${line} has no name`);
    const unclear = values('birthDates').find((date) => !/^\s*(\d{4}(-\d\d){0,2}(\/|\s*$)){0,2}$/.test(date));
    if (unclear)
      refuse(file, `line ${line}: write the birth date "${oneLine(unclear)}" as YYYY-MM-DD or YYYY`);
    const kind = cell('kind').toLowerCase();
    return entryOf({
      id: cell('id') || cell('name'),
      name: cell('name'),
      kind: KINDS.get(kind) ?? kind,
      aliases: values('aliases'),
      weakAliases: values('weakAliases'),
      programmes: values('programmes'),
      birthDates: values('birthDates'),
      addresses: values('addresses'),
      identifiers: values('identifiers').map((value) => ({ type: '', value })),
      nationalities: values('nationalities'),
      remarks: cell('remarks'),
    });
  };

  const unknown = header.filter((heading, index) => heading !== '' && !columns[index]);
  return {
    entries: rows
      .slice(headerAt + 1)
      .filter(({ cells }) => cells.join() !== header.join())
      .map(readRow),
    warnings: unknown.map((heading) => `The column "${heading}" of ${file.name} is not read.`),
  };
}

/** The one with which a line near the top has a `name` column. A lone column takes commas as part of a name. */
function delimiterOf(file: TextFile): string {
  for (const line of file.text.slice(0, 20_000).split(/\r\n?|\n/, TITLE_LINES)) {
    if (isHeader([line]) && !DELIMITERS.some((delimiter) => line.includes(delimiter))) return '\t';
    const splits = DELIMITERS.filter((delimiter) => line.includes(delimiter));
    const found = splits.find((delimiter) => isHeader(line.split(delimiter)));
    if (found) return found;
  }
  refuse(
    file,
    'is not a list that Countersign reads. A list of your own needs a header with the column "name"',
  );
}

function isHeader(cells: string[]): boolean {
  return cells.some((cell) => columnOf(cell) === 'name');
}

function columnOf(heading: string): Column | undefined {
  const plain = heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return (Object.keys(HEADINGS) as Column[]).find((column) => HEADINGS[column].test(plain));
}
