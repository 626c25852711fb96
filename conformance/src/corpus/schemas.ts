import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XmlDocument, XsdValidator } from 'libxml2-wasm';

export const AWKWARD_TEXT = `</Nm> &amp; "Ü" 'Я' ]]> =1+1 𠮷`;

/** Finds values in a document by element names, such as `Ntry/Amt`, at any depth. */
export type Values = (path: string) => string[];

/** Throws unless libxml2 finds the document valid by the corpus's schema of that message. */
export function validated<Result>(
  corpus: string,
  message: string,
  xml: string,
  use: (values: Values) => Result,
): Result {
  const schema = XmlDocument.fromBuffer(readFileSync(join(corpus, 'iso20022', `${message}.xsd`)));
  const validator = XsdValidator.fromDoc(schema);
  const document = XmlDocument.fromString(xml);
  const namespaces = { m: `urn:iso:std:iso:20022:tech:xsd:${message}` };
  try {
    validator.validate(document);
    return use((path) =>
      document.find(`//m:${path.replaceAll('/', '/m:')}`, namespaces).map((node) => node.content),
    );
  } finally {
    for (const each of [document, validator, schema]) each.dispose();
  }
}
