import { stringify } from 'csv-stringify/sync';

/** Without it, Excel reads a CSV file in the computer's own code page. */
export const CSV_START = '\uFEFF';

/**
 * Rows of CSV in which text stays text: a cell that a spreadsheet would run as a formula gets an apostrophe before it.
 * So does one that would begin a formula where semicolons or tabs separate cells. A negative number stays a number.
 */
export function csvRows(rows: readonly (readonly (string | undefined)[])[]): string {
  const safe = rows.map((row) => row.map(asText));
  return stringify(safe, { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });
}

function asText(cell = ''): string {
  return /^-\d+(\.\d+)?$/.test(cell) ? cell : cell.replace(/(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g, "$1'");
}
