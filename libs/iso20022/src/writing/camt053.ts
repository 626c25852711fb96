import { isIban, type Amount } from '@countersign/money';
import { Refusal } from '@countersign/runtime';
import {
  dayOf,
  type Statement,
  type StatementEntries,
  type StatementEntry,
  type StatementParty,
} from './statement.js';
import { documentStart, fitsSchema, group, lines, money, sequence, text } from './xml.js';

const BIC = /^[A-Z\d]{4}[A-Z]{2}[A-Z\d]{2}([A-Z\d]{3})?$/;

export interface MessageHeader {
  /** At most 35 characters. */
  id: string;
  createdAt: Date;
  bankBic?: string | undefined;
}

/** Writes camt.053.001.08, a piece for each batch. If it refuses, it does so before the first piece. */
export function writeCamt053(
  header: MessageHeader,
  statement: Statement,
  entries: StatementEntries,
): AsyncGenerator<string> {
  const { openingBalance, closingBalance, credits, debits } = statement;
  if (![openingBalance, closingBalance, credits, debits].every(fitsSchema)) {
    throw Refusal.ofField(
      'invalid',
      'format',
      'cannot be camt.053, which has no room for over 18 digits. Ask for csv',
    );
  }
  return (async function* () {
    const groupHeader = group(
      'GrpHdr',
      text('MsgId', header.id),
      text('CreDtTm', header.createdAt.toISOString()),
    );
    yield `${documentStart('camt.053.001.08')}<BkToCstmrStmt>\n${sequence(groupHeader)}<Stmt>\n${opening(header, statement)}`;
    for await (const batch of entries)
      yield sequence(...batch.map((each) => entry(each, statement.account.id)));
    yield '</Stmt>\n</BkToCstmrStmt>\n</Document>\n';
  })();
}

function opening({ createdAt, bankBic }: MessageHeader, statement: Statement): string {
  const { account, from, to } = statement;
  const balance = (code: string, amount: Amount, time: string) =>
    group(
      'Bal',
      group('Tp', group('CdOrPrtry', text('Cd', code))),
      ...signed(amount),
      group('Dt', text('Dt', dayOf(time))),
    );
  return sequence(
    text('Id', statement.id),
    text('CreDtTm', createdAt.toISOString()),
    group('FrToDt', text('FrDtTm', from), text('ToDtTm', to)),
    group(
      'Acct',
      accountId(account.id),
      text('Ccy', account.currency),
      group('Ownr', text('Nm', account.name)),
      group('Svcr', bank(bankBic)),
    ),
    balance('OPBD', statement.openingBalance, from),
    balance('CLBD', statement.closingBalance, to),
    group(
      'TxsSummry',
      group('TtlCdtNtries', text('Sum', statement.credits.value)),
      group('TtlDbtNtries', text('Sum', statement.debits.value)),
    ),
  );
}

function entry(booked: StatementEntry, account: string) {
  const { correlationId, debtor, creditor } = booked;
  const [family, subFamily] = transactionCode(booked, account);
  const party = (name: string, who: StatementParty | undefined) =>
    group(name, group('Pty', text('Nm', who?.name)));
  return group(
    'Ntry',
    ...signed(booked.amount),
    booked.isReversal && text('RvslInd', 'true'),
    group('Sts', text('Cd', 'BOOK')),
    group('BookgDt', text('Dt', dayOf(booked.bookedAt))),
    group('ValDt', text('Dt', dayOf(booked.bookedAt))),
    text('AcctSvcrRef', booked.id),
    group(
      'BkTxCd',
      group('Domn', text('Cd', 'PMNT'), group('Fmly', text('Cd', family), text('SubFmlyCd', subFamily))),
    ),
    group(
      'NtryDtls',
      group(
        'TxDtls',
        group(
          'Refs',
          text('EndToEndId', booked.endToEndId),
          correlationId.length <= 35 && text('TxId', correlationId),
        ),
        group(
          'RltdPties',
          party('Dbtr', debtor),
          group('DbtrAcct', accountId(debtor?.account)),
          party('UltmtDbtr', booked.ultimateDebtor),
          party('Cdtr', creditor),
          group('CdtrAcct', accountId(creditor?.account)),
          party('UltmtCdtr', booked.ultimateCreditor),
        ),
        group('RltdAgts', group('CdtrAgt', bank(creditor?.agent))),
        group('RmtInf', ...lines('Ustrd', booked.remittance, 140)),
        group('RtrInf', group('Rsn', text('Cd', booked.returnReason))),
      ),
    ),
    text('AddtlNtryInf', correlationId),
  );
}

/** A transfer is issued or received; anything else is a miscellaneous debit or credit. */
function transactionCode({ kind, debtor, amount }: StatementEntry, account: string): [string, string] {
  if (kind === 'deposit' || kind === 'other') return [amount.value.startsWith('-') ? 'MDOP' : 'MCOP', 'OTHR'];
  return [debtor?.account === account ? 'ICDT' : 'RCDT', kind === 'return' ? 'RRTN' : 'OTHR'];
}

function signed({ value, currency }: Amount) {
  return [
    money('Amt', { value: value.replace('-', ''), currency }),
    text('CdtDbtInd', value.startsWith('-') ? 'DBIT' : 'CRDT'),
  ];
}

function accountId(id: string | undefined) {
  return group('Id', id !== undefined && isIban(id) ? text('IBAN', id) : group('Othr', text('Id', id)));
}

function bank(code: string | undefined) {
  return group(
    'FinInstnId',
    BIC.test(code ?? '') ? text('BICFI', code) : group('ClrSysMmbId', text('MmbId', code)),
  );
}
