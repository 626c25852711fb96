import { labelOf } from '../../format/words.js';
import type { Item } from './differences.js';

type Part = Record<string, unknown> & { components?: Part[] };

/** The editor writes these, and they change nothing that a form accepts. */
const LEFT_OUT = new Set([
  'components',
  'layout',
  'exporter',
  'schemaVersion',
  'executionPlatform',
  'executionPlatformVersion',
]);

/** A form and each of its fields. */
export function formItems(text: string): Item[] {
  const visit = (part: Part, parent?: Part): Item[] => {
    const id = String(parent ? (part.key ?? part.id) : 'form');
    const type = parent ? labelOf(`${String(part.type)} field`) : 'Form';
    const said = Object.entries(part).filter(([name]) => !LEFT_OUT.has(name) && !(parent && name === 'id'));
    const inside = parent?.type === 'group' ? { inside: parent.label ?? parent.id } : {};
    const label = String(part.label ?? part.key ?? part.id);
    const item = {
      id,
      type,
      label,
      properties: new Map(flattened({ ...Object.fromEntries(said), ...inside })),
    };
    return [item, ...(part.components ?? []).flatMap((child) => visit(child, part))];
  };
  return visit(JSON.parse(text) as Part);
}

export function schemaItems(text: string): Item[] {
  return [
    { id: 'schema', type: 'Schema', label: 'JSON Schema', properties: new Map(flattened(JSON.parse(text))) },
  ];
}

function flattened(value: unknown, at: string[] = []): [string, { label: string; value: string }][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return Object.entries(value).flatMap(([name, part]) => flattened(part, [...at, name]));
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return [[JSON.stringify(at), { label: labelOf(at.join(' ')), value: text }]];
}
