import { FileRefusal, quote } from '../reading/payment-file.js';

/** Each column's other names, as `key` gives them. */
const OTHER_NAMES = {
  debtorAccount: 'debtoriban debitaccount fromaccount from payeraccount payeriban sourceaccount',
  creditorAccount:
    'creditoriban iban creditaccount toaccount to payeeaccount payeeiban beneficiaryaccount beneficiaryiban',
  creditorName: 'creditor name payee payeename beneficiary beneficiaryname recipient recipientname',
  amount: 'amountvalue value instructedamount',
  currency: 'amountcurrency ccy currencycode',
  creditorAgent: 'bic swift creditorbic beneficiarybic creditoragentbic',
  remittance:
    'remittanceinformation remittanceinfo remittancetext reference paymentreference description message',
  executionDate: 'requestedexecutiondate date paymentdate',
  endToEndId: 'e2eid endtoendreference',
  correlationId: '',
  creditorAddress: 'address',
  creditorBirthDate: 'birthdate dateofbirth',
  creditorIdentifier: '',
  debtorName: '',
  ultimateDebtor: 'ultimatedebtorname',
  ultimateCreditor: 'ultimatecreditorname',
};

export type Column = keyof typeof OTHER_NAMES;

const COLUMNS = Object.keys(OTHER_NAMES) as Column[];
const REQUIRED: Column[] = ['debtorAccount', 'creditorAccount', 'creditorName', 'amount'];

/** To pass over a misspelling of one of these would pay on the wrong day, twice, or with a party unscreened. */
const LOOKALIKES: [RegExp, Column][] = [
  [/date|datum|exec|due/, 'executionDate'],
  [/^corr?el/, 'correlationId'],
  [/^remit|purpose/, 'remittance'],
  [/^ult.*(deb|pay[e]r)/, 'ultimateDebtor'],
  [/^ult.*(cred|ben|payee)/, 'ultimateCreditor'],
  [/bic$|swift|agent/, 'creditorAgent'],
];

const BY_KEY = new Map(
  COLUMNS.flatMap((column) =>
    [key(column), ...OTHER_NAMES[column].split(' ').filter(Boolean)].map((name) => [name, column] as const),
  ),
);

export interface Header {
  titles: string[];
  indexOf: Partial<Record<Column, number>>;
  /** From a title such as "Amount (EUR)". */
  currency: string | undefined;
  ignored: string[];
}

/** How many of a row's cells are titles that we know. */
export function knownTitles(cells: string[]): number {
  return new Set(cells.flatMap((cell) => columnOf(cell) ?? [])).size;
}

export function readHeader(titles: string[], row: number): Header {
  const refuse = (fault: string) => FileRefusal.malformed(`The header in row ${row} ${fault}.`);
  const indexOf: Header['indexOf'] = {};
  const ignored: string[] = [];
  for (const [index, title] of titles.entries()) {
    const column = columnOf(title);
    const earlier = column && indexOf[column];
    if (earlier !== undefined)
      throw refuse(`has ${column} twice: ${quote(titles[earlier] ?? '')} and ${quote(title)}`);
    if (column) indexOf[column] = index;
    else if (title.trim()) ignored.push(title.trim());
  }

  const missing = REQUIRED.filter((column) => indexOf[column] === undefined);
  if (missing.length > 0) throw refuse(`lacks ${missing.join(', ')}`);
  for (const title of ignored) {
    const [, meant] =
      LOOKALIKES.find(([like, column]) => like.test(key(title)) && indexOf[column] === undefined) ?? [];
    if (meant) throw refuse(`has the unknown column ${quote(title)}. Name it ${meant}, or remove it`);
  }
  return { titles, indexOf, currency: currencyIn(titles[indexOf.amount ?? 0] ?? ''), ignored };
}

export function noHeader(): FileRefusal {
  return FileRefusal.malformed(
    `The file is neither pain.001 XML nor CSV with a header that names ${REQUIRED.join(', ')} and currency.`,
  );
}

function columnOf(title: string): Column | undefined {
  return BY_KEY.get(key(title)) ?? (currencyIn(title) ? 'amount' : undefined);
}

function currencyIn(title: string): string | undefined {
  return /^amount[\W_]+(?:in )?([a-z]{3})\W*$/i.exec(title.trim())?.[1]?.toUpperCase();
}

function key(title: string): string {
  return title.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}
