import { DOMParser, type Element } from '@xmldom/xmldom';
import { labelOf } from '../../format/words.js';
import { put, type Item } from './differences.js';

const XMLNS = 'http://www.w3.org/2000/xmlns/';
const XSI = 'http://www.w3.org/2001/XMLSchema-instance';
/** Where things are drawn, and what only repeats the flows. A table's rules are compared as rows. */
const LEFT_OUT = new Set(['BPMNDiagram', 'DMNDI', 'incoming', 'outgoing', 'rule']);
/** They belong to what holds them, whether or not a modeller gave them an id. */
const PARTS = /Definition$|Expression$|Characteristics$|^documentation$|Values$/;

export function parseXml(xml: string): Element {
  const { documentElement } = new DOMParser().parseFromString(xml.trimStart(), 'text/xml');
  if (!documentElement) throw new Error('The file holds no XML.');
  return documentElement;
}

/** All that a BPMN or DMN file says, however it is laid out. What has no id counts towards the nearest that has. */
export function xmlItems(xml: string): Item[] {
  const items: Item[] = [];
  const flowsFrom = new Map<string, string[]>();

  function visit(element: Element, owner: Item | undefined, trail: string[]): void {
    const type = element.localName ?? '';
    if (LEFT_OUT.has(type) && element.namespaceURI?.includes('omg.org')) return;
    const id = element.getAttribute('id');
    const isItem = !owner || (id !== null && !PARTS.test(type));
    const item = isItem ? itemOf(element, id ?? '', owner) : owner;
    if (isItem) items.push(item);
    const at = isItem ? [] : [...trail, type];
    const note = (name: string, space: string | null, value: string) => {
      const label = labelOf([...at.filter((step) => step !== 'extensionElements'), name].join(' ').trim());
      put(item.properties, [...at, element.namespaceURI, space, name].join(' '), { label, value });
    };

    const attributes = [...element.attributes].filter(
      ({ namespaceURI, name }) => name !== 'id' && namespaceURI !== XMLNS && namespaceURI !== XSI,
    );
    for (const { localName, namespaceURI, value } of attributes) note(localName ?? '', namespaceURI, value);
    const text = element.children.length === 0 && element.textContent?.trim();
    if (text) note('', null, text);
    else if (!isItem && attributes.length + element.children.length === 0 && PARTS.test(type))
      note('', null, 'yes');

    const source = type === 'sequenceFlow' && element.getAttribute('sourceRef');
    if (source)
      flowsFrom.set(source, [...(flowsFrom.get(source) ?? []), element.getAttribute('targetRef') ?? '']);
    for (const child of element.children) visit(child, item, at);
  }

  visit(parseXml(xml), undefined, []);
  // An exclusive gateway takes the first flow whose condition holds.
  for (const { id, type, properties } of items) {
    const value = type === 'Exclusive gateway' && flowsFrom.get(id)?.join(', ');
    if (value) properties.set('order', { label: 'Tries, in order', value });
  }
  return items;
}

function itemOf(element: Element, id: string, owner: Item | undefined): Item {
  const type = labelOf(element.localName ?? '');
  const ends = ['sourceRef', 'targetRef'].flatMap((name) => element.getAttribute(name) ?? []).join(' → ');
  const label = element.getAttribute('name') ?? element.getAttribute('label') ?? (ends || id);
  const properties: Item['properties'] = new Map();
  if (owner && /^(Sub process|Transaction)$/.test(owner.type))
    properties.set('in', { label: 'Inside', value: owner.id });
  return { id, type, label, properties };
}
