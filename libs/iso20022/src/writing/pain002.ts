import type { Amount } from '@countersign/money';
import type { EntryReferences, FileSummary, Problem } from '../reading/payment-file.js';
import { documentStart, fitsSchema, group, lines, money, sequence, text } from './xml.js';

const NOT_PROVIDED = 'NOTPROVIDED';

/** A review looks like any other wait, since the payer must not learn of it. */
const CODES = {
  scheduled: 'ACTC',
  processing: 'PDNG',
  in_review: 'PDNG',
  settled: 'ACSC',
  rejected: 'RJCT',
  cancelled: 'RJCT',
  blocked: 'BLCK',
} as const;

export type ReportedStatus = keyof typeof CODES;

const USUAL_REASONS: Partial<Record<ReportedStatus, string>> = {
  rejected: 'MS03',
  cancelled: 'CUST',
  blocked: 'MS03',
};

export interface StatusReport {
  /** At most 35 characters. A UUID may keep its dashes. */
  id: string;
  createdAt: Date;
  bankBic?: string | undefined;
  original: Pick<FileSummary, 'messageId' | 'messageName' | 'transactions'>;
  /** Why the whole file was refused. Its payments are then not listed. */
  faults?: readonly Problem[] | undefined;
  /** As they were just before the first payment is read. */
  counts: Partial<Record<ReportedStatus, number>>;
}

export interface ReportedPayment extends Omit<EntryReferences, 'position' | 'where'> {
  position: number;
  status: ReportedStatus;
  reasonCode?: string | undefined;
  message?: string | undefined;
  amount?: Amount | undefined;
}

/** Writes pain.002.001.10, a piece for each batch. `payments` come in the file's order. */
export async function* writeStatusReport(
  report: StatusReport,
  payments: AsyncIterable<ReportedPayment[]> | Iterable<ReportedPayment[]>,
): AsyncGenerator<string> {
  yield `${documentStart('pain.002.001.10')}<CstmrPmtStsRpt>\n${headers(report)}`;
  let block: string | undefined;
  for await (const batch of report.faults?.length ? [] : payments) {
    let piece = '';
    for (const payment of batch) {
      const id = payment.paymentInformationId ?? NOT_PROVIDED;
      if (id !== block) {
        piece += `${block === undefined ? '' : '</OrgnlPmtInfAndSts>\n'}<OrgnlPmtInfAndSts>\n`;
        piece += sequence(text('OrgnlPmtInfId', id));
        block = id;
      }
      piece += sequence(transaction(payment));
    }
    yield piece;
  }
  yield `${block === undefined ? '' : '</OrgnlPmtInfAndSts>\n'}</CstmrPmtStsRpt>\n</Document>\n`;
}

function headers({ id, createdAt, bankBic, original, faults = [], counts }: StatusReport): string {
  const byCode = new Map<string, number>();
  for (const [status, count] of Object.entries(faults.length > 0 ? {} : counts)) {
    const code = CODES[status as ReportedStatus];
    if (count > 0) byCode.set(code, (byCode.get(code) ?? 0) + count);
  }
  // Payments that have not ended can move on while the report is written, and totals would then disagree with it.
  const totals = byCode.has('PDNG') || byCode.has('ACTC') ? [] : [...byCode];
  return sequence(
    group(
      'GrpHdr',
      text('MsgId', id.length > 35 ? id.replaceAll('-', '') : id),
      text('CreDtTm', createdAt.toISOString()),
      group('DbtrAgt', group('FinInstnId', text('BICFI', bankBic))),
    ),
    group(
      'OrgnlGrpInfAndSts',
      text('OrgnlMsgId', original.messageId ?? NOT_PROVIDED),
      text('OrgnlMsgNmId', original.messageName ?? NOT_PROVIDED),
      text('OrgnlNbOfTxs', original.transactions),
      text(
        'GrpSts',
        faults.length > 0 ? 'RJCT' : counts.processing ? 'PDNG' : groupStatus([...byCode.keys()]),
      ),
      ...faults.map(({ reasonCode, message }) => reason(reasonCode, message)),
      ...totals.map(([code, count]) =>
        group('NbOfTxsPerSts', text('DtldNbOfTxs', count), text('DtldSts', code)),
      ),
    ),
  );
}

function groupStatus(codes: string[]): string {
  const [only, other] = codes;
  if (only === undefined) return 'RCVD';
  if (other === undefined && only !== 'BLCK') return only;
  if (codes.includes('ACSC') || codes.includes('ACTC')) return 'PART';
  return codes.includes('PDNG') ? 'PDNG' : 'RJCT';
}

function transaction(payment: ReportedPayment) {
  const { status, amount, executionDate, correlationId } = payment;
  return group(
    'TxInfAndSts',
    text('StsId', payment.position),
    text('OrgnlInstrId', payment.instructionId),
    text('OrgnlEndToEndId', payment.endToEndId ?? NOT_PROVIDED),
    text('TxSts', CODES[status]),
    reason(payment.reasonCode ?? USUAL_REASONS[status], payment.message),
    correlationId !== undefined && correlationId.length <= 35 && text('AcctSvcrRef', correlationId),
    group(
      'OrgnlTxRef',
      amount && fitsSchema(amount) && group('Amt', money('InstdAmt', amount)),
      group('ReqdExctnDt', text('Dt', executionDate)),
    ),
  );
}

/** A bank's own core may give a reason that is not one of ISO's. */
function reason(code: string | undefined, message: string | undefined) {
  const choice = code && text(/^[A-Z\d]{4}$/.test(code) ? 'Cd' : 'Prtry', code.slice(0, 35));
  return group('StsRsnInf', group('Rsn', choice || undefined), ...lines('AddtlInf', message, 105));
}
