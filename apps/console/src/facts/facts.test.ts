import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readFacts } from './facts.js';
import { markWords } from './mark-words.js';

describe('marking words', () => {
  test.each([
    ['Invoice for EXAMPLE  Tráding, March', ['example', 'trading'], ['EXAMPLE', 'Tráding']],
    ['Examples of Example', ['Example'], ['Example']],
    ['a (b) .* c', ['.*', '(b)'], ['b']],
    ['ООО Пример', ['пример'], ['Пример']],
  ])('in %j, %j marks %j', (text, words, marked) => {
    expect(markWords(text, words).flatMap((part) => (part.marked ? [part.text] : []))).toEqual(marked);
  });

  test('never changes the text', () => {
    const text = fc.string({ unit: 'grapheme' });
    const keepsText = fc.property(text, fc.array(text), (name, words) => {
      expect(markWords(name, words).reduce((all, part) => all + part.text, '')).toBe(name);
    });
    fc.assert(keepsText, { seed: 1 });
  });
});

test('a fact with a familiar name and another shape is still shown', () => {
  const facts = readFacts({ cause: 'audit', payment: 'monthly', matches: [1], constructor: 'x' });

  expect(facts).toMatchObject({ cause: 'audit', payment: undefined, matches: undefined });
  expect(facts.others).toEqual([
    ['payment', 'monthly'],
    ['matches', [1]],
    ['constructor', 'x'],
  ]);
});
