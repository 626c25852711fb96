import type { JsonObject } from '@countersign/handlers';

export type { Json, JsonObject } from '@countersign/handlers';

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
