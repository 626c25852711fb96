import { Decimal } from '../reading/decimal.js';
import { FileRefusal, quote, type FileEntry } from '../reading/payment-file.js';
import type { Tally, Totals } from '../reading/tally.js';
import { Block } from './block.js';
import { Fields } from './fields.js';
import { XmlParts, type XmlElement } from './xml-parts.js';

/** Versions and national variants differ in what they allow, and hardly in where they put it, so one reader serves all. */
export async function* readPain001(text: AsyncIterable<string>, tally: Tally): AsyncGenerator<FileEntry[]> {
  const xml = new XmlParts();
  const fields = new Fields({ reject: (name, message) => tally.fault('FF01', `${name} ${message}.`) });
  let header: XmlElement | undefined;
  let block: Block | undefined;
  tally.header.format = 'pain.001';

  for await (const piece of text) {
    const entries: FileEntry[] = [];
    for (const part of xml.write(piece)) {
      switch (part.kind) {
        case 'message':
          tally.header.messageName = part.messageName;
          break;
        case 'header':
          if (header) throw FileRefusal.malformed(`A second GrpHdr begins at line ${part.element.line}.`);
          header = part.element;
          readMessageId(fields.text(header, 'MsgId'), tally);
          break;
        case 'block':
          if (!header)
            throw FileRefusal.malformed(`Expected GrpHdr before the PmtInf at line ${part.element.line}.`);
          block = new Block(part.element, fields.text(header, 'InitgPty', 'Nm'));
          break;
        case 'transaction':
          if (block) entries.push(block.readTransaction(part.element, tally));
          break;
        case 'block-end':
          if (block)
            compare(part.element, block.totals, `The PmtInf at line ${part.element.line}`, 'AM20', 'AM17');
      }
    }
    yield entries;
  }
  xml.end();
  if (!header) throw FileRefusal.malformed('The message has no GrpHdr.');
  if (fields.text(header, 'NbOfTxs') === undefined) tally.fault('AM19', 'The group header has no NbOfTxs.');
  compare(header, tally.totals, 'The group header', 'AM19', 'AM16');

  function compare(
    declaring: XmlElement,
    found: Totals,
    subject: string,
    countCode: string,
    sumCode: string,
  ): void {
    const count = fields.text(declaring, 'NbOfTxs');
    if (count !== undefined && !(/^\d+$/.test(count) && Number(count) === found.count)) {
      tally.fault(
        countCode,
        `${subject} says that NbOfTxs is ${figure(count)}, but the count is ${found.count}.`,
      );
    }
    const sum = fields.text(declaring, 'CtrlSum');
    if (sum === undefined || (found.sum && Decimal.parse(sum)?.equals(found.sum))) return;
    const finding = found.sum
      ? `the amounts add up to ${found.sum.toString()}`
      : 'an amount is missing or not a number';
    tally.fault(sumCode, `${subject} says that CtrlSum is ${figure(sum)}, but ${finding}.`);
  }
}

function readMessageId(id: string | undefined, tally: Tally): void {
  if (id === undefined) tally.fault('CH21', 'The group header has no MsgId.');
  else if (id.length > 35) tally.fault('CH16', `The MsgId ${quote(id)} is longer than 35 characters.`);
  else tally.header.messageId = id;
}

function figure(text: string): string {
  return Decimal.parse(text) ? text : quote(text);
}
