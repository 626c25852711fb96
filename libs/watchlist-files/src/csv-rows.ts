import { setImmediate } from 'node:timers/promises';
import { CsvError, parse, type Info } from 'csv-parse';
import { pipeline } from 'node:stream/promises';
import { SLICE_LENGTH, refuse, type TextFile } from './list-file.js';

export interface Row {
  cells: string[];
  line: number;
}

/** The rows that hold anything, with their cells trimmed. */
export async function csvRows(file: TextFile, delimiter = ','): Promise<Row[]> {
  const rows: Row[] = [];
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    info: true,
  });
  try {
    await pipeline(slices(Buffer.from(file.text)), parser, async (records) => {
      for await (const { record, info } of records as AsyncIterable<{ record: string[]; info: Info }>) {
        const cells = record.map((cell) => cell.trim());
        if (cells.some((cell) => cell !== '')) rows.push({ cells, line: info.lines });
      }
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    refuse(file, `is cut off, or is not CSV. ${error.message.slice(0, 200)}`);
  }
  return rows;
}

async function* slices(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += SLICE_LENGTH) {
    yield bytes.subarray(start, start + SLICE_LENGTH);
    await setImmediate();
  }
}
