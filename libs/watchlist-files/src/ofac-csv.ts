import { setImmediate } from 'node:timers/promises';
import { csvRows } from './csv-rows.js';
import { entryOf, joined } from './entry.js';
import { refuse, type ReadList, type TextFile } from './list-file.js';
import { detailsInRemarks, ofacKind } from './ofac-details.js';

/** The files have no header, and are told apart by their width. */
const PARTS = new Map([
  [12, 'SDN.CSV'],
  [5, 'ALT.CSV'],
  [6, 'ADD.CSV'],
  [2, 'SDN_COMMENTS.CSV'],
] as const);

type Part = typeof PARTS extends Map<number, infer Name> ? Name : never;

interface Table {
  file: TextFile;
  /** The cells after the first, by the entry's number. */
  rows: Map<string, string[][]>;
}

const END_OF_FILE = '\x1a';
const NULL = '-0-';
/** Remarks are cut here, and go on in SDN_COMMENTS.CSV. */
const REMARKS_LENGTH = 1_000;

export function isOfacCsv({ text }: TextFile): boolean {
  return /^\s*"?\d+"?,/.test(text);
}

/** OFAC's list in its CSV files: the entries, and perhaps their aliases, addresses and continued remarks. */
export async function readOfacCsv(files: TextFile[]): Promise<Omit<ReadList, 'source'>> {
  const tables = new Map<Part, Table>();
  for (const file of files) {
    const [part, table] = await readTable(file);
    if (tables.has(part)) refuse(file, `is a second ${part}`);
    tables.set(part, table);
  }
  const main =
    tables.get('SDN.CSV') ?? refuse(files[0] as TextFile, 'must be imported together with SDN.CSV');
  for (const { file, rows } of tables.values()) {
    const orphan = [...rows.keys()].find((id) => !main.rows.has(id));
    if (orphan !== undefined) {
      const cause = 'one of them is cut off, or they are from different days';
      refuse(file, `speaks of the entry ${orphan}, which ${main.file.name} does not have: ${cause}`);
    }
  }

  const rowsOf = (part: Part, id: string) => tables.get(part)?.rows.get(id) ?? [];
  const entries = [];
  for (const [id, [row = [], repeat]] of main.rows) {
    if (repeat) refuse(main.file, `has the entry ${id} twice`);
    const [name = '', type = '', programmes = '', , callSign = '', , , , , , start = ''] = row;
    const [[rest] = []] = rowsOf('SDN_COMMENTS.CSV', id);
    // Any of the files, cut off in its second cell, looks like this one.
    if (rest !== undefined && start.length < 0.9 * REMARKS_LENGTH) {
      const { file } = tables.get('SDN_COMMENTS.CSV') as Table;
      refuse(file, `is cut off, or is from another day: it continues the remarks of ${id}, which are whole`);
    }
    // Cells are trimmed, so a space at the cut has to be put back.
    const remarks = rest === undefined ? start : start.padEnd(REMARKS_LENGTH) + rest;
    const { identifiers, ...details } = detailsInRemarks(remarks);
    entries.push(
      entryOf({
        id,
        name,
        kind: ofacKind(type),
        aliases: rowsOf('ALT.CSV', id).map(([, , alias = '']) => alias),
        programmes: programmes.split('] ['),
        addresses: rowsOf('ADD.CSV', id).map((cells) => joined(cells.slice(1, 4))),
        identifiers: [...identifiers, { type: 'Call sign', value: callSign }],
        remarks,
        ...details,
      }),
    );
    if (entries.length % 500 === 0) await setImmediate();
  }
  const warnings = tables.has('ALT.CSV') ? [] : ['Without ALT.CSV the list has none of its aliases.'];
  return { entries, warnings };
}

async function readTable(file: TextFile): Promise<[Part, Table]> {
  const whole = file.text.trimEnd();
  const hasEnd = whole.endsWith(END_OF_FILE);
  const rows = await csvRows({ ...file, text: hasEnd ? whole.slice(0, -1) : whole });
  const width = rows[0]?.cells.length ?? 0;
  const part =
    (PARTS as Map<number, Part>).get(width) ??
    refuse(file, `has ${width} columns, as none of OFAC's files has. A list of your own needs a header`);
  // The files state no count. This mark is all that tells a whole one from one cut off at the end of a line.
  if (!hasEnd && part !== 'SDN_COMMENTS.CSV') {
    const own = 'Download it again. If it is a list of your own, give it a header';
    refuse(file, `is cut off: OFAC ends ${part} with the byte 0x1A, and this file has none. ${own}`);
  }

  const byId = new Map<string, string[][]>();
  for (const { cells, line } of rows) {
    if (cells.length !== width) refuse(file, `line ${line} has ${cells.length} columns instead of ${width}`);
    const [id = '', ...rest] = cells.map((cell) => (cell === NULL ? '' : cell));
    const known = byId.get(id);
    if (known) known.push(rest);
    else byId.set(id, [rest]);
  }
  return [part, { file, rows: byId }];
}
