import { readIban, tidy, type DraftParty, type Faults } from '../reading/draft.js';
import type { XmlElement } from './xml-parts.js';

/** These hold the code of a kind, such as an address's or a reference's, and nobody's words. */
const TYPE_CODES = new Set(['Tp', 'AdrTp', 'SchmeNm']);

/** Looks up elements that may occur once. To take one of two would drop what the other says, so two are a fault. */
export class Fields {
  /** Names and free text that have no field of their own in a payment. */
  readonly otherText: string[] = [];

  constructor(readonly draft: Faults) {}

  find(from: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
    let element = from;
    for (const name of path) {
      if (!element) return undefined;
      let found: XmlElement | undefined;
      for (const child of element.children) {
        if (child.name !== name) continue;
        if (found) this.draft.reject(name, `occurs twice in ${element.name}`, 'CH17');
        found = child;
      }
      element = found;
    }
    return element;
  }

  text(from: XmlElement | undefined, ...path: string[]): string | undefined {
    const element = this.find(from, ...path);
    if (element?.children.length) this.draft.reject(element.name, 'must hold text, not elements', 'CH17');
    return element && tidy(element.text);
  }

  account(field: string, account: XmlElement | undefined): string | undefined {
    this.mention(this.find(account, 'Nm'));
    const id = this.find(account, 'Id');
    const iban = this.text(id, 'IBAN');
    return iban === undefined ? this.text(id, 'Othr', 'Id') : readIban(field, iban, this.draft);
  }

  /** Its BIC, or else its clearing code. */
  agent(agent: XmlElement | undefined): string | undefined {
    const bank = this.find(agent, 'FinInstnId');
    this.mention(this.find(bank, 'Nm'), this.find(bank, 'PstlAdr'), this.find(agent, 'BrnchId'));
    const code =
      this.text(bank, 'BICFI') ??
      this.text(bank, 'BIC') ??
      this.text(bank, 'ClrSysMmbId', 'MmbId') ??
      this.text(bank, 'Othr', 'Id') ??
      this.text(bank, 'LEI');
    return provided(code);
  }

  party(party: XmlElement | undefined): DraftParty {
    this.mention(this.find(party, 'CtctDtls', 'Nm'));
    const id = this.find(party, 'Id');
    const owner = this.find(id, 'OrgId') ?? this.find(id, 'PrvtId');
    const identifiers = (owner?.children ?? [])
      .filter(({ name }) => name !== 'DtAndPlcOfBirth')
      .flatMap((child) => (child.name === 'Othr' ? this.text(child, 'Id') : this.text(child)) ?? []);
    return {
      name: this.text(party, 'Nm'),
      address: allText(this.find(party, 'PstlAdr'), ', '),
      birthDate: this.text(owner, 'DtAndPlcOfBirth', 'BirthDt')?.slice(0, 10),
      identifiers,
    };
  }

  /** A party that may be given by an address or a number alone, which then count as other text. */
  namedParty(party: XmlElement | undefined): DraftParty | undefined {
    if (this.text(party, 'Nm') !== undefined) return this.party(party);
    this.mention(party);
    return undefined;
  }

  mention(...elements: (XmlElement | undefined)[]): void {
    for (const element of elements) {
      const text = allText(element, ' ');
      if (text !== undefined) this.otherText.push(text);
    }
  }
}

/** Every text within an element, in the order written. */
export function allText(element: XmlElement | undefined, separator: string): string | undefined {
  if (!element) return undefined;
  const texts = element.children.map((child) =>
    TYPE_CODES.has(child.name) ? undefined : allText(child, separator),
  );
  return [tidy(element.text), ...texts].filter((text) => text !== undefined).join(separator) || undefined;
}

/** ISO 20022's word for a required reference that the sender does not have. */
export function provided(text: string | undefined): string | undefined {
  return text === 'NOTPROVIDED' ? undefined : text;
}
