import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { FILE_LIMITS, FileRefusal, grouped, quote } from '../reading/payment-file.js';

const MESSAGE = 'CstmrCdtTrfInitn';

/** Named without its prefix. */
export interface XmlElement {
  name: string;
  line: number;
  text: string;
  /** The one attribute that ISO 20022 has. */
  currency: string | undefined;
  children: XmlElement[];
}

/** A pain.001 message in the order in which it is read. A block's element holds all but its transactions. */
export type Part =
  | { kind: 'message'; messageName: string }
  | { kind: 'header' | 'block' | 'transaction' | 'block-end'; element: XmlElement };

/** Cuts a pain.001 message, bare or in an envelope, into parts that are small enough to hold whole. */
export class XmlParts {
  private readonly parser = new SaxesParser();
  private readonly open: XmlElement[] = [];
  private parts: Part[] = [];
  private root: string | undefined;
  private messageName = 'pain.001';
  private message: XmlElement | undefined;
  private block: { element: XmlElement; begun: boolean } | undefined;
  private written = 0;
  private lastPartAt = 0;

  constructor() {
    const addText = (text: string) => {
      const element = this.open.at(-1);
      if (element?.children.length === 0) element.text += text;
    };
    this.parser.on('opentag', (tag) => this.opened(tag));
    this.parser.on('closetag', () => this.closed());
    this.parser.on('text', addText);
    this.parser.on('cdata', addText);
    this.parser.on('doctype', () => {
      throw FileRefusal.malformed('The file has a DOCTYPE, which ISO 20022 does not allow. Remove it.');
    });
    this.parser.on('error', ({ message }) => {
      const cause = message.replace(/^\d+:\d+: /, '').slice(0, 100);
      throw FileRefusal.malformed(`The file is not well-formed XML at line ${this.parser.line}: ${cause}`);
    });
  }

  write(text: string): Part[] {
    this.parser.write(this.written === 0 ? text.trimStart() : text);
    this.written += text.length;
    if (this.written - this.lastPartAt > FILE_LIMITS.partChars) {
      throw FileRefusal.malformed(
        `A payment, header or comment is longer than ${grouped(FILE_LIMITS.partChars)} characters, at line ${this.parser.line}.`,
      );
    }
    const { parts } = this;
    this.parts = [];
    return parts;
  }

  end(): void {
    const unclosed = this.open.at(-1);
    if (unclosed) {
      throw FileRefusal.malformed(
        `The file is cut off: it ends at line ${this.parser.line}, inside ${quote(unclosed.name)}.`,
      );
    }
    this.parser.close();
    if (!this.message) throw this.notPain001();
  }

  private opened({ name: qualified, attributes }: SaxesTagPlain): void {
    const name = qualified.slice(qualified.indexOf(':') + 1);
    const element = { name, line: this.parser.line, text: '', currency: attributes.Ccy, children: [] };
    const parent = this.open.at(-1);
    if (this.open.push(element) > FILE_LIMITS.depth) {
      throw FileRefusal.malformed(
        `Elements nest more than ${FILE_LIMITS.depth} deep, at line ${element.line}.`,
      );
    }

    if (!this.message) this.beforeMessage(element, parent, attributes);
    else if (name === MESSAGE) {
      throw FileRefusal.malformed(
        `A second message begins at line ${element.line}. Send each as a file of its own.`,
      );
    } else if (parent === this.message) {
      if (name === 'PmtInf') this.block = { element, begun: false };
    } else if (this.block && parent === this.block.element) this.inBlock(this.block, element);
    else parent?.children.push(element);
  }

  private beforeMessage(
    element: XmlElement,
    parent: XmlElement | undefined,
    attributes: Record<string, string>,
  ): void {
    const namespaces = Object.entries(attributes).flatMap(([name, value]) =>
      name.startsWith('xmlns') ? value : [],
    );
    this.messageName = /pain\.001\.\d{3}\.\d\d/.exec(namespaces.join(' '))?.[0] ?? this.messageName;
    this.root ??= element.name;
    if (element.name === MESSAGE) {
      this.message = element;
      this.emit({ kind: 'message', messageName: this.messageName });
    } else if (parent?.name === 'Document') {
      this.root = element.name;
      throw this.notPain001();
    }
  }

  private inBlock(block: { element: XmlElement; begun: boolean }, element: XmlElement): void {
    if (element.name === 'CdtTrfTxInf') {
      if (!block.begun) this.emit({ kind: 'block', element: block.element });
      block.begun = true;
    } else if (block.begun) {
      throw FileRefusal.malformed(
        `${quote(element.name)} at line ${element.line} must come before the block's first CdtTrfTxInf.`,
      );
    } else block.element.children.push(element);
  }

  private closed(): void {
    const element = this.open.pop();
    const parent = this.open.at(-1);
    if (!element || !parent) return;
    if (element === this.block?.element) {
      if (!this.block.begun) this.emit({ kind: 'block', element });
      this.emit({ kind: 'block-end', element });
      this.block = undefined;
    } else if (element.name === 'CdtTrfTxInf' && parent === this.block?.element) {
      this.emit({ kind: 'transaction', element });
    } else if (element.name === 'GrpHdr' && parent === this.message) this.emit({ kind: 'header', element });
  }

  private emit(part: Part): void {
    this.parts.push(part);
    this.lastPartAt = this.parser.position;
    // The layout between parts would otherwise pile up in their parents.
    for (const ancestor of this.open) ancestor.text = '';
  }

  private notPain001(): FileRefusal {
    return FileRefusal.malformed(
      `Expected a pain.001 message of version 03 or later (${MESSAGE}), but found ${quote(this.root ?? '')}.`,
    );
  }
}
