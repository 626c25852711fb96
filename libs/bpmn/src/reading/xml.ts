import { DOMParser, type Element } from '@xmldom/xmldom';
import { LIMITS } from '../limits.js';

/** `vendor` stands for Flowable, Activiti, Camunda 7 and Operaton, which spell the same things in four namespaces. */
const PREFIXES = new Map([
  ['http://www.omg.org/spec/BPMN/20100524/MODEL', ''],
  ['http://flowable.org/bpmn', 'vendor:'],
  ['http://activiti.org/bpmn', 'vendor:'],
  ['http://camunda.org/schema/1.0/bpmn', 'vendor:'],
  ['http://operaton.org/schema/1.0/bpmn', 'vendor:'],
  ['urn:countersign:bpmn', 'countersign:'],
  ['http://camunda.org/schema/zeebe/1.0', 'zeebe:'],
  ['http://camunda.org/schema/1.0/dmn', 'vendor:'],
  ['http://operaton.org/schema/1.0/dmn', 'vendor:'],
  ...[
    '20151101',
    '20151101/dmn.xsd',
    '20180521/MODEL/',
    '20191111/MODEL/',
    '20211108/MODEL/',
    '20230324/MODEL/',
  ].flatMap((version) =>
    ['http', 'https'].map((scheme) => [`${scheme}://www.omg.org/spec/DMN/${version}`, 'dmn:'] as const),
  ),
]);

const UNSTORABLE = /\0|\p{Cs}|&#(0+|x0+|x0*d[89a-f][0-9a-f]{2});/iu;

export class XmlError extends Error {
  constructor(
    message: string,
    readonly line = 1,
  ) {
    super(message);
  }
}

/**
 * An element that remembers which of its parts were read, so that whatever no reader understood can be refused.
 * Parts in other namespaces (diagrams, and modelling tools' own notes) cannot affect a run, and are left out.
 */
export class XmlElement {
  readonly name: string;
  /** As the file spells it. */
  readonly written: string;
  readonly line: number;
  private readonly attributes = new Map<string, { value: string; written: string; read: boolean }>();
  private readonly elements: XmlElement[] = [];
  private read = false;

  /** Entities are never expanded: a document type is refused. */
  static parse(xml: string): XmlElement {
    if (xml.length > LIMITS.modelCharacters) {
      throw new XmlError(`A model may have ${LIMITS.modelCharacters} characters.`);
    }
    if ((xml.match(/<[^/]/g)?.length ?? 0) > LIMITS.modelElements) {
      throw new XmlError(`A model may have ${LIMITS.modelElements} XML elements.`);
    }
    if (UNSTORABLE.test(xml)) throw new XmlError('A model must not contain a NUL or a lone surrogate.');
    let failure: XmlError | undefined;
    const parser = new DOMParser({
      onError(_level, message, context: { locator?: { lineNumber?: number } }) {
        throw (failure ??= new XmlError(
          `This is not well-formed XML: ${message}`,
          Math.max(context.locator?.lineNumber ?? 1, 1),
        ));
      },
    });
    try {
      const { doctype, documentElement } = parser.parseFromString(xml.trimStart(), 'text/xml');
      if (doctype || !documentElement) throw new XmlError('A model must not have a DOCTYPE.');
      return new XmlElement(documentElement, undefined, 1);
    } catch (error) {
      throw failure ?? error;
    }
  }

  private constructor(
    private readonly dom: Element,
    readonly parent: XmlElement | undefined,
    depth: number,
  ) {
    this.name = `${PREFIXES.get(dom.namespaceURI ?? '') ?? 'other:'}${dom.localName ?? ''}`;
    this.written = dom.tagName;
    this.line = dom.lineNumber ?? 1;
    if (depth > LIMITS.modelDepth)
      throw new XmlError(`A model may nest ${LIMITS.modelDepth} deep.`, this.line);
    for (const { namespaceURI, localName, name: written, value } of dom.attributes) {
      const prefix = namespaceURI ? PREFIXES.get(namespaceURI) : '';
      if (prefix !== undefined)
        this.attributes.set(prefix + (localName ?? ''), { value, written, read: false });
    }
    for (const child of dom.children) {
      if (PREFIXES.has(child.namespaceURI ?? '')) this.elements.push(new XmlElement(child, this, depth + 1));
    }
  }

  get text(): string {
    return this.dom.textContent?.trim() ?? '';
  }

  /** The id of this element, or of the nearest around it that has one. */
  get nearestId(): string | undefined {
    return this.attribute('id') ?? this.parent?.nearestId;
  }

  /** The first of these attributes that is not blank. */
  attribute(...names: string[]): string | undefined {
    const found = names.flatMap((name) => this.attributes.get(name) ?? []);
    for (const attribute of found) attribute.read = true;
    return found.map(({ value }) => value.trim()).find((value) => value !== '');
  }

  children(matches: string | ((name: string) => boolean)): XmlElement[] {
    const found = this.elements.filter(({ name }) =>
      typeof matches === 'string' ? name === matches : matches(name),
    );
    for (const child of found) child.read = true;
    return found;
  }

  /** Looks at children without counting them as read. */
  peek(name: string): XmlElement[] {
    return this.elements.filter((element) => element.name === name);
  }

  /** Reads only the first, so that a second is refused. */
  child(name: string): XmlElement | undefined {
    const found = this.elements.find((element) => element.name === name);
    if (found) found.read = true;
    return found;
  }

  extension(name: string): XmlElement | undefined {
    return this.child('extensionElements')?.child(name);
  }

  extensions(name: string): XmlElement[] {
    return this.child('extensionElements')?.children(name) ?? [];
  }

  idsOfUnreadChildren(): string[] {
    return this.elements.flatMap((child) => (child.read ? [] : (child.attribute('id') ?? [])));
  }

  /** The parts that nobody read, but for those that `isHarmless`. */
  *unread(
    isHarmless: (name: string, value?: string) => boolean,
  ): Generator<{ at: XmlElement; what: string }> {
    for (const [name, { value, written, read }] of this.attributes) {
      if (!read && !isHarmless(name, value)) yield { at: this, what: `the attribute ${written}` };
    }
    for (const child of this.elements) {
      if (child.read || child.name === 'extensionElements') yield* child.unread(isHarmless);
      else if (!isHarmless(child.name)) yield { at: child, what: `<${child.written}>` };
    }
  }
}
