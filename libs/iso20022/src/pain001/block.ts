import { Decimal } from '../reading/decimal.js';
import { Draft, isDate, type DraftParty } from '../reading/draft.js';
import { quote, type FileEntry } from '../reading/payment-file.js';
import { Totals, type Tally } from '../reading/tally.js';
import { allText, Fields, provided } from './fields.js';
import type { XmlElement } from './xml-parts.js';

const WITH_OTHER_TEXT =
  /^(IntrmyAgt\d(Acct)?|CdtrAgtAcct|InstrFor(Cdtr|Dbtr)Agt|RltdRmtInf|RgltryRptg|Tax|SplmtryData)$/;

/** A PmtInf: the debtor and the day that its transactions share. A fault in either rejects each of them. */
export class Block {
  readonly id: string | undefined;
  readonly totals = new Totals();
  private readonly draft = new Draft();
  private readonly executionDate: string | undefined;
  private readonly debtorAccount: string | undefined;
  private readonly debtor: DraftParty | undefined;
  private readonly ultimateDebtor: DraftParty | undefined;
  private readonly otherText: string[];

  constructor(element: XmlElement, initiatingParty: string | undefined) {
    const fields = new Fields(this.draft);
    this.id = this.draft.reference('PmtInfId', fields.text(element, 'PmtInfId'));
    const method = fields.text(element, 'PmtMtd') ?? 'TRF';
    if (method !== 'TRF' && method !== 'TRA') {
      this.draft.reject('PmtMtd', `is ${quote(method)}, but only transfers are made (TRF or TRA)`, 'AG03');
    }
    this.debtorAccount = fields.account('debtorAccount', fields.find(element, 'DbtrAcct'));
    this.executionDate = this.readDate(fields, fields.find(element, 'ReqdExctnDt'));
    this.debtor = fields.namedParty(fields.find(element, 'Dbtr'));
    this.ultimateDebtor = fields.namedParty(fields.find(element, 'UltmtDbtr'));
    fields.mention(fields.find(element, 'InstrForDbtrAgt'));
    this.otherText = fields.otherText;
    if (initiatingParty && initiatingParty !== this.debtor?.name) this.otherText.push(initiatingParty);
  }

  readTransaction(element: XmlElement, tally: Tally): FileEntry {
    const draft = new Draft(this.draft);
    const fields = new Fields(draft);
    const { value, currency } = readAmount(fields, fields.find(element, 'Amt'));
    this.totals.add(value);
    const id = fields.find(element, 'PmtId');
    const references = {
      position: tally.count(value, currency),
      where: `line ${element.line}`,
      paymentInformationId: this.id,
      instructionId: draft.reference('InstrId', fields.text(id, 'InstrId')),
      endToEndId: draft.reference('endToEndId', fields.text(id, 'EndToEndId')),
      executionDate: this.executionDate,
    };

    const { name: creditorName, ...details } = fields.party(fields.find(element, 'Cdtr'));
    const ultimateDebtor = fields.namedParty(fields.find(element, 'UltmtDbtr'));
    if (ultimateDebtor && this.ultimateDebtor?.name) fields.otherText.push(this.ultimateDebtor.name);
    for (const child of element.children) if (WITH_OTHER_TEXT.test(child.name)) fields.mention(child);
    return draft.finish(references, {
      value,
      currency,
      debtorAccount: this.debtorAccount,
      debtor: this.debtor,
      creditorAccount: fields.account('creditorAccount', fields.find(element, 'CdtrAcct')),
      creditorAgent: fields.agent(fields.find(element, 'CdtrAgt')),
      creditorName,
      creditorDetails:
        details.address || details.birthDate || details.identifiers?.length ? details : undefined,
      ultimateDebtor: ultimateDebtor ?? this.ultimateDebtor,
      ultimateCreditor: fields.namedParty(fields.find(element, 'UltmtCdtr')),
      endToEndId: provided(references.endToEndId),
      remittance: allText(fields.find(element, 'RmtInf'), ' '),
      otherText: [...this.otherText, ...fields.otherText].join('; '),
    });
  }

  /** A date up to version 07; from 08 on, a choice of a date and a time. Of a time, the day as written counts. */
  private readDate(fields: Fields, element: XmlElement | undefined): string | undefined {
    const text = fields.text(fields.find(element, 'Dt') ?? fields.find(element, 'DtTm') ?? element);
    const date = text?.replace(/(?<=^.{10})(T[\d:.]+)?(Z|[+-]\d\d:\d\d)?$/, '');
    if (date !== undefined && isDate(date)) return date;
    const fault =
      text === undefined ? 'is required (ReqdExctnDt)' : `${quote(text)} is not a date such as 2027-01-31`;
    this.draft.reject('executionDate', fault);
    return undefined;
  }
}

function readAmount(fields: Fields, choice: XmlElement | undefined) {
  const instructed = fields.find(choice, 'InstdAmt');
  const equivalent = fields.find(choice, 'EqvtAmt');
  if (instructed && equivalent) fields.draft.reject('amount', 'is given twice, as InstdAmt and as EqvtAmt');
  const element = instructed ?? fields.find(equivalent, 'Amt');
  const currency = element?.currency?.trim();
  const transferred = fields.text(equivalent, 'CcyOfTrf');
  if (transferred !== undefined && transferred !== currency) {
    fields.draft.reject(
      'CcyOfTrf',
      `asks for a conversion to ${quote(transferred)}, and none is made`,
      'AM03',
    );
  }
  const text = fields.text(element);
  const value = text === undefined ? undefined : Decimal.parse(text);
  if (text !== undefined && !value)
    fields.draft.reject('amount', `${quote(text)} is not a number such as 1234.50`);
  return { value, currency };
}
