export { amount, creditTransfer, optional } from './credit-transfer.js';
export {
  FILE_LIMITS,
  FileRefusal,
  type EntryReferences,
  type FileEntry,
  type FileSummary,
  type Problem,
} from './reading/payment-file.js';
export { encodingName } from './reading/open-text.js';
export { readPaymentFile } from './reading/read-payment-file.js';
export {
  writeStatusReport,
  type ReportedPayment,
  type ReportedStatus,
  type StatusReport,
} from './writing/pain002.js';
export { CSV_START, csvRows } from './writing/spreadsheet.js';
export { writeCamt053 } from './writing/camt053.js';
export { writeStatementCsv } from './writing/statement-csv.js';
export type { Statement, StatementEntry } from './writing/statement.js';
