import { setImmediate } from 'node:timers/promises';
import { SaxesParser } from 'saxes';
import { SLICE_LENGTH, refuse, type TextFile } from './list-file.js';

const MAX_DEPTH = 20;
/** The UN's list is published with some. Only its publisher could mend them, and a name still matches without. */
const LOST_LETTER = '\uFFFD';

export class XmlElement {
  readonly children: XmlElement[] = [];
  content = '';

  constructor(readonly name: string) {}

  /** The descendants at the end of this path. */
  all(...path: string[]): XmlElement[] {
    return path.reduce<XmlElement[]>(
      (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
      [this],
    );
  }

  texts(...path: string[]): string[] {
    return this.all(...path).map(({ content }) => content.replaceAll(LOST_LETTER, '').trim());
  }

  text(name: string): string {
    return this.texts(name)[0] ?? '';
  }
}

/**
 * Hands over each element that has one of these names, and holds no more than that one in memory. Returns the
 * root's attributes, once the document has proved to be whole.
 */
export async function readXmlRecords(
  file: TextFile,
  names: string[],
  onRecord: (record: XmlElement) => void,
): Promise<Record<string, string>> {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let rootAttributes: Record<string, string> | undefined;
  const addText = (text: string) => {
    const element = open.at(-1);
    if (element) element.content += text;
  };
  parser.on('error', ({ message }) => refuse(file, `is cut off, or is not well-formed XML (${message})`));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    rootAttributes ??= attributes;
    if (open.length === MAX_DEPTH) refuse(file, `nests elements more than ${MAX_DEPTH} deep`);
    const element = new XmlElement(localName(name));
    open.at(-1)?.children.push(element);
    if (open.length > 0 || names.includes(element.name)) open.push(element);
  });
  parser.on('closetag', () => {
    const element = open.pop();
    if (element && open.length === 0) onRecord(element);
  });

  const text = file.text.trimStart();
  for (let start = 0; start < text.length; start += SLICE_LENGTH) {
    parser.write(text.slice(start, start + SLICE_LENGTH));
    await setImmediate();
  }
  parser.close();
  return rootAttributes ?? {};
}

export function rootOf({ text }: TextFile): string {
  const head = text.slice(0, SLICE_LENGTH).replace(/<!--.*?(-->|$)/gs, '');
  return localName(/<([\w:.-]{1,100})/.exec(head)?.[1] ?? '');
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
