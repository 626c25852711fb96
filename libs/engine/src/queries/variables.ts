import type { Json, JsonObject } from '@countersign/bpmn';

export interface DescribedVariable {
  name: string;
  type: string | null;
  value: Json;
  scope: 'local' | 'global';
}

export function describeVariables(
  values: JsonObject,
  declared: Record<string, string> | null | undefined,
  scope: DescribedVariable['scope'],
): DescribedVariable[] {
  const types = new Map(Object.entries(declared ?? {}));
  return Object.entries(values).map(([name, value]) => ({
    name,
    type: types.get(name) ?? typeOf(value),
    value,
    scope,
  }));
}

/** Flowable's name for the type that a value has unless it is declared otherwise. */
export function typeOf(value: Json): string | null {
  if (value === null) return null;
  if (typeof value !== 'number') return typeof value === 'object' ? 'json' : typeof value;
  if (!Number.isSafeInteger(value)) return 'double';
  return value === (value | 0) ? 'integer' : 'long';
}
