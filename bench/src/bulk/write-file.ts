import { randomInt, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { composeIBAN } from 'ibantools';

const words = (text: string) => text.split(' ');
const GIVEN = words(
  'Anna Ben Carla David Elif Felix Greta Hugo Ines Jonas Katrin Luca Marta Nils Olga Pieter Rosa Sven Tereza Yusuf',
);
const STARTS = words(
  'Bar Brun Dal Ed Falk Gren Hal Kel Lind Mor Nor Os Pren Ros Stein Thal Ven Wal Wen Zell',
);
const MIDDLES = words('a e i o en er el an in ing en is ol ar un ow et im ed ul');
const ENDS = words(
  'berg by dal feld ford gard ham holm ker land ley mann mont ner quist rup sen ton wick worth',
);
const TRADES = words('Bakery Joinery Logistics Textiles Dental Roofing Printing Software Catering Motors');
const FORMS = words('GmbH Ltd BV SARL AB');

const any = (list: string[]) => list[randomInt(list.length)] ?? '';

/** An invented person or firm. There are millions, with 160,000 surnames among them, so a cache of names is no help. */
export function creditorName(): string {
  const surname = any(STARTS) + any(MIDDLES) + any(MIDDLES.map((vowel) => `l${vowel}`)) + any(ENDS);
  return randomInt(3) === 0 ? `${surname} ${any(TRADES)} ${any(FORMS)}` : `${any(GIVEN)} ${surname}`;
}

/** Writes a pain.001 from one account to `size` creditors at other banks, each of up to 10 euros. */
export function writePain001(path: string, debtorAccount: string, size: number): Promise<void> {
  return pipeline(pain001(debtorAccount, size), createWriteStream(path));
}

function* pain001(debtorAccount: string, size: number): Generator<string> {
  const [id, now] = [randomUUID().slice(0, 18), new Date().toISOString()];
  yield `<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.09"><CstmrCdtTrfInitn>
<GrpHdr><MsgId>${id}</MsgId><CreDtTm>${now}</CreDtTm><NbOfTxs>${size}</NbOfTxs><InitgPty><Nm>Benchmark Customer</Nm></InitgPty></GrpHdr>
<PmtInf><PmtInfId>${id}</PmtInfId><PmtMtd>TRF</PmtMtd><ReqdExctnDt><Dt>${now.slice(0, 10)}</Dt></ReqdExctnDt>
<Dbtr><Nm>Benchmark Customer</Nm></Dbtr><DbtrAcct><Id><Othr><Id>${debtorAccount}</Id></Othr></Id></DbtrAcct>
<DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt>\n`;
  for (let position = 1; position <= size; position++) {
    const iban = composeIBAN({ countryCode: 'DE', bban: `${randomInt(1e8, 1e9)}${randomInt(1e8, 1e9)}` });
    yield `<CdtTrfTxInf><PmtId><EndToEndId>${id}-${position}</EndToEndId></PmtId>
  <Amt><InstdAmt Ccy="EUR">${randomInt(1, 10)}.${randomInt(10, 100)}</InstdAmt></Amt>
  <Cdtr><Nm>${creditorName()}</Nm></Cdtr><CdtrAcct><Id><IBAN>${iban ?? ''}</IBAN></Id></CdtrAcct>
  <RmtInf><Ustrd>Invoice ${randomInt(1e7)}</Ustrd></RmtInf></CdtTrfTxInf>\n`;
  }
  yield '</PmtInf></CstmrCdtTrfInitn></Document>\n';
}
