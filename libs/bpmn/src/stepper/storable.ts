import type { Json } from '../json.js';
import { LIMITS } from '../limits.js';

/** Why a variable cannot be kept, if it cannot. PostgreSQL stores neither a NUL nor half of a surrogate pair. */
export function whyUnstorable(name: string, value: Json): string | undefined {
  if (!/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(name) || name === '__proto__' || name === 'execution') {
    return 'is not a name that a variable may have';
  }
  const flaw = flawIn(value, 0);
  if (flaw || JSON.stringify(value).length <= LIMITS.variableCharacters) return flaw;
  return `must have at most ${LIMITS.variableCharacters} characters as JSON`;
}

function flawIn(value: Json, depth: number): string | undefined {
  if (typeof value === 'string') {
    return value.includes('\0') || /\p{Cs}/u.test(value)
      ? 'must not contain a NUL or a lone surrogate'
      : undefined;
  }
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : 'must be a finite number';
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth === LIMITS.variableDepth) return `must nest at most ${LIMITS.variableDepth} deep`;
  for (const [key, member] of Object.entries(value)) {
    const flaw = flawIn(key, depth) ?? flawIn(member, depth + 1);
    if (flaw) return flaw;
  }
  return undefined;
}
