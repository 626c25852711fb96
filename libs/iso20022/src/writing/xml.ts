import type { Amount } from '@countersign/money';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Only the functions of this file make one, so that no text reaches a document unescaped. */
export type Xml = string & { readonly escaped: unique symbol };

type Child = Xml | false | undefined;

/** An element of text, or nothing where there is none. What XML cannot hold becomes U+FFFD. */
export function text(name: string, value: string | number | undefined): Xml | undefined {
  if (value === undefined || value === '') return undefined;
  const escaped = String(value).replace(
    /[&<>\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,
    (found) => ESCAPES[found] ?? '\uFFFD',
  );
  return `<${name}>${escaped}</${name}>` as Xml;
}

/** An element of elements, or nothing where there are none. */
export function group(name: string, ...children: Child[]): Xml | undefined {
  const content = children.filter(Boolean).join('');
  return content ? (`<${name}>${content}</${name}>` as Xml) : undefined;
}

export function money(name: string, { value, currency }: Amount): Xml | undefined {
  return text(name, value)?.replace('>', ` Ccy="${currency.replace(/[^A-Z]/g, '')}">`) as Xml | undefined;
}

/** A text too long for one element goes into several, broken between words where it can be. */
export function lines(name: string, value: string | undefined, maxLength: number): (Xml | undefined)[] {
  const pieces = value?.match(new RegExp(`\\S.{0,${maxLength - 1}}(?=\\s|$)|\\S{${maxLength}}`, 'gsu')) ?? [];
  return pieces.map((piece) => text(name, piece.trimEnd()));
}

/** Each on a line of its own. */
export function sequence(...children: Child[]): string {
  return children.map((child) => (child ? `${child}\n` : '')).join('');
}

export function documentStart(messageName: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="urn:iso:std:iso:20022:tech:xsd:${messageName}">\n`;
}

/** ISO 20022's amounts have at most 18 digits, and ours can have more. */
export function fitsSchema({ value }: Amount): boolean {
  return value.replace(/\D/g, '').length <= 18;
}
