import type { Element } from '@xmldom/xmldom';
import { diffArrays } from 'diff';
import { parseXml } from './xml-items.js';

export interface Table {
  id: string;
  name: string;
  hitPolicy: string;
  columns: { title: string; role: string }[];
  rows: { cells: string[]; how?: 'added' | 'removed' }[];
}

const childrenOf = (element: Element, ...names: string[]) =>
  [...element.children].filter(({ localName }) => names.includes(localName ?? ''));
const textOf = (element: Element | undefined) => element?.textContent?.trim() ?? '';

/** The decision tables of a DMN file. Beside `before`, each has the rows that it lost too, and the new ones are marked. */
export function tablesOf(xml: string, before?: string): Table[] {
  const tables = read(xml);
  if (before === undefined) return tables;
  const old = new Map(
    read(before).map(({ id, rows }) => [id, rows.map(({ cells }) => JSON.stringify(cells))]),
  );
  return tables.map((table) => ({
    ...table,
    rows: diffArrays(
      old.get(table.id) ?? [],
      table.rows.map(({ cells }) => JSON.stringify(cells)),
    ).flatMap(({ value, added, removed }) =>
      value.map((row) => ({
        cells: JSON.parse(row) as string[],
        ...((added || removed) && { how: added ? ('added' as const) : ('removed' as const) }),
      })),
    ),
  }));
}

function read(xml: string): Table[] {
  return [...parseXml(xml).getElementsByTagNameNS('*', 'decisionTable')].map((table, index) => {
    const decision = table.parentNode as Element;
    const inputs = childrenOf(table, 'input').map((input) => {
      const reads = textOf(childrenOf(input, 'inputExpression')[0]);
      return { title: input.getAttribute('label') ?? reads, role: `When ${reads}` };
    });
    const outputs = childrenOf(table, 'output').map((output) => {
      const name = output.getAttribute('name') ?? '';
      return { title: output.getAttribute('label') ?? name, role: `Then ${name}` };
    });
    return {
      id: decision.getAttribute('id') ?? String(index),
      name: decision.getAttribute('name') ?? '',
      hitPolicy: table.getAttribute('hitPolicy') ?? 'UNIQUE',
      columns: [...inputs, ...outputs, { title: 'Note', role: '' }],
      rows: childrenOf(table, 'rule').map((rule) => ({
        cells: [
          ...childrenOf(rule, 'inputEntry').map((entry) => textOf(entry) || '-'),
          ...childrenOf(rule, 'outputEntry').map(textOf),
          textOf(childrenOf(rule, 'description')[0]),
        ],
      })),
    };
  });
}
