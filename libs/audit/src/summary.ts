import { hash } from 'node:crypto';

const MAX_CHARACTERS = 16_000;

/** What an entry keeps of a request or an answer: all of it if it is small, and otherwise its size and its digest. */
export function summaryOf(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return { bytes: value.length, sha256: hash('sha256', value) };
  if (typeof value !== 'object' || value === null || Symbol.asyncIterator in value) return undefined;
  const text = JSON.stringify(value, (_name, part: unknown) =>
    typeof part === 'bigint' ? String(part) : part,
  );
  if (text === '{}') return undefined;
  return text.length > MAX_CHARACTERS ? summaryOf(Buffer.from(text)) : JSON.parse(text);
}
