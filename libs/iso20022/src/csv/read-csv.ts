import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { FILE_LIMITS, FileRefusal, grouped, quote, type FileEntry } from '../reading/payment-file.js';
import type { Tally } from '../reading/tally.js';
import { knownTitles, noHeader, readHeader } from './columns.js';
import { Rows } from './rows.js';

const DELIMITERS = [',', ';', '\t', '|'];
const BATCH = 500;
const MAX_TITLE_ROWS = 50;
const LINE_ENDS = ['\r\n', '\n', '\r'];
const LENIENT = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: LINE_ENDS };

export async function* readCsv(text: AsyncGenerator<string>, tally: Tally): AsyncGenerator<FileEntry[]> {
  const opening = await text.next();
  const { rows, rest } = findHeader(opening.done ? '' : opening.value, tally);
  const parser = parse({ ...LENIENT, delimiter: rows.delimiter, max_record_size: FILE_LIMITS.partChars });
  parser.write(rest);
  // A failure on either side reaches the loop below, through the parser.
  pipeline(text, parser, () => undefined);

  let entries: FileEntry[] = [];
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      const entry = rows.read(cells);
      if (!entry || entries.push(entry) < BATCH) continue;
      yield entries;
      entries = [];
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const row = rows.headerRow + parser.info.records + 1;
    throw FileRefusal.malformed(
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? `Row ${row} is longer than ${grouped(FILE_LIMITS.partChars)} characters, or opens a quote that never closes.`
        : `Row ${row} opens a quote that never closes. The file may be cut off.`,
    );
  }
  yield entries;
}

/** The header is the first line with three titles that we know. It also shows what separates the cells. */
function findHeader(opening: string, tally: Tally): { rows: Rows; rest: string } {
  const lines = opening.split(/(?<=\n|\r(?!\n))/, MAX_TITLE_ROWS + 1);
  let offset = 0;
  for (const [index, line] of lines.entries()) {
    offset += line.length;
    for (const delimiter of DELIMITERS) {
      const [titles = []] = parseAll(line, { ...LENIENT, delimiter, skip_records_with_error: true });
      if (knownTitles(titles) < 3) continue;
      Object.assign(tally.header, { format: 'csv', messageName: 'CSV' });
      const header = readHeader(titles, index + 1);
      if (header.ignored.length > 0) tally.header.ignoredColumns = header.ignored.slice(0, 50).map(shown);
      return { rows: new Rows(header, delimiter, index + 1, tally), rest: opening.slice(offset) };
    }
  }
  throw noHeader();
}

const shown = (title: string) => quote(title).slice(1, -1);
