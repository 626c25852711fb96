import { expect, test } from '@jest/globals';
import { declaredDefinition } from './declared-definition.js';

const { parse } = declaredDefinition({
  name: 'any',
  owner: 'team',
  plan: [],
  inputSchema: { type: 'object' },
  startableBy: [],
});

test("a saga's input may have 64 KiB, counted in bytes", () => {
  const full = { a: 'é'.repeat((64 * 1024 - '{"a":""}'.length) / 2) };
  expect(parse(full)).toEqual(full);
  expect(() => parse({ a: `${full.a}x` })).toThrow('65536 bytes');
});

test("a saga's input may be 32 deep", () => {
  const nested = (depth) => (depth === 1 ? {} : { a: nested(depth - 1) });
  expect(parse(nested(32))).toEqual(nested(32));
  expect(() => parse(nested(33))).toThrow('32 deep');
});
