import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Expression } from './expression.js';
import { ExpressionError } from './values.js';

const SEEDED = { seed: 20270102, numRuns: 500 };
const VARIABLES = {
  n: 7,
  name: 'Ada',
  amount: '5000.01',
  none: null,
  list: [1, 'two'],
  payment: { to: { id: 'A' } },
};

const scopeOf = (variables) => ({
  variable: (name) => (Object.hasOwn(variables, name) ? variables[name] : undefined),
  execution: { processInstanceId: 'one' },
  now: 0,
});
const valueOf = (source, variables = VARIABLES) => new Expression(source).evaluate(scopeOf(variables));

describe('JUEL', () => {
  test.each([
    ['${1 + 2 * 3 - -1}', 8],
    ['#{n div 2}', 3.5],
    ['${n mod 4 eq 3 and not empty name}', true],
    ['${n > 5 ? "big" : n > 2 ? "middling" : "small"}', 'big'],
    ['Dear ${name}${none}, ${n} days', 'Dear Ada, 7 days'],
    ["\\${name} ${'}'} ${'it\\'s'}", "${name} } it's"],
    ["${payment.to['id']}${list[1]}${list[9]}${payment.from.id}", 'Atwo'],
    ['${empty list || empty none}', true],
    ['${none < 1 || none > 1}', false],
    ['${true || unknown}', true],
    ["${n == '7' && true == 'true'}", true],
    ["${list.contains('two') && list.size() == 2 && name.toLowerCase().startsWith('a')}", true],
    ["${execution.getVariable('unknown') == null && execution.processInstanceId == 'one'}", true],
    ['${dateTime().plusWeeks(1).minusHours(1).toDate()}', '1970-01-07T23:00:00.000Z'],
    ["${dateTime().isBefore('2030-01-01')}", true],
    ['${payment.getTo().getId()}', 'A'],
    ['${vars:getOrDefault(unknown, 1) + variables:get(n)}', 8],
    ["${vars:containsAny(list, 'x', 'two') && !var:exists(unknown) && var:gt(n, 6)}", true],
    ['${name.substring(1)}${name.substring(0, 1)}${name.charAt(2)}${name.lastIndexOf("a")}', 'daAa2'],
    ["${'a.b.c'.replace('.', '$&')} ${'ab'.replace('', '-')}", 'a$&b$&c -a-b-'],
    ["${'a,,b,,'.split(',')}", ['a', '', 'b']],
    ["${'a.b.c'.split('\\\\.', 2)}", ['a', 'b.c']],
    ['${amount.intValue() + (-2.9).longValue() + amount.doubleValue()}', 9998.01],
    ["${'9007199254740993.5'.longValue()}", '9007199254740993'],
    ['${n.compareTo(amount)} ${(-n).abs()} ${n.signum()}', '-1 7 1'],
    ["${payment.path('to').path('id').asText()}${payment.path('x').path('y').asText('?')}", 'A?'],
    ["${payment.has('to') && !payment.has('toString') && list.path('x').isMissingNode()}", true],
    ['${now().plusSeconds(2).getTime()} ${now().getYear()} ${payment.getTime()}', '2000 1970 '],
    ["${dateTime().plusHours(13).toString('dd.MM.YYYY HH:mm')}", '01.01.1970 13:00'],
    ['${now().toString("EEE d MMMM \'You\' ZZ")}', 'Thu 1 January You +00:00'],
    ['${payment.constructor}', null],
    ["${payment['__proto__']}", null],
    ['${0.1 + 0.2}', 0.3],
    ['${amount > 5000}', true],
    ['${amount * 3}', '15000.03'],
    ["${'9' < '10'}", false],
    ["${decimal('9') < '10'}", true],
    ["${'9007199254740993' > 9007199254740992}", true],
    ['${9007199254740991 + 2}', '9007199254740993'],
  ])('%s is %j', (source, expected) => {
    expect(valueOf(source)).toEqual(expected);
  });

  test.each([
    ['${unknown}', 'There is no variable "unknown"'],
    ['${toString}', 'There is no variable "toString"'],
    ['${n +}', 'Expected a value'],
    ['${n', 'closing "}" is missing'],
    ['${n = 1}', 'Cannot read'],
    ['${name.getClass()}', 'There is no method "getClass"'],
    ['${eval(name)}', 'There is no function "eval"'],
    ['${payment.getPrice(1)}', 'There is no method "getPrice"'],
    ['${name.substring(4)}', 'outside the text'],
    ["${name.split('a+')}", 'fixed separator'],
    ['${name.getBytes()}', 'Text has no members'],
    [`\${name${".replace('', 'abcdefghij')".repeat(9)}}`, 'may give 1000000 characters'],
    ["${now().toString('yyyy-DDD')}", 'cannot have "DDD"'],
    ['${n.toString(2)}', 'an ISO 8601 date'],
    ['${n / 0}', 'divide by zero'],
    ["${'1e999999999' + 1}", 'Expected a number'],
    [`\${${'('.repeat(200)}1${')'.repeat(200)}}`, 'may nest'],
    [`\${${'1e99*'.repeat(9)}1}`, 'digits'],
  ])('%s is refused', (source, message) => {
    expect(() => valueOf(source)).toThrow(message);
  });

  test('a condition must be a boolean', () => {
    expect(() => new Expression('${name}').holds(scopeOf(VARIABLES))).toThrow('to be true or false');
  });

  test('sums and comparisons of amounts agree with whole minor units', () => {
    const minor = fc.bigInt({ min: 0n, max: 2n ** 63n });
    const written = (units) => `${units / 100n}.${String(units % 100n).padStart(2, '0')}`;
    fc.assert(
      fc.property(minor, minor, (a, b) => {
        const variables = { a: written(a), b: written(b) };
        expect(valueOf('${(a + b) * 100}', variables)).toBe(String(a + b));
        expect(valueOf('${decimal(a) < b}', variables)).toBe(a < b);
      }),
      SEEDED,
    );
  });

  test('operators bind and associate as they do in arithmetic', () => {
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 3 },
        fc.nat(20),
        fc.tuple(tie('tree'), fc.constantFrom('+', '-', '*'), tie('tree')),
      ),
    }));
    const print = (node, needs = 0) => {
      if (!Array.isArray(node)) return String(node);
      const binds = node[1] === '*' ? 2 : 1;
      const text = `${print(node[0], binds)} ${node[1]} ${print(node[2], binds + 1)}`;
      return binds < needs ? `(${text})` : text;
    };
    const compute = (node) => {
      if (!Array.isArray(node)) return BigInt(node);
      const [a, b] = [compute(node[0]), compute(node[2])];
      return { '+': a + b, '-': a - b, '*': a * b }[node[1]];
    };
    fc.assert(
      fc.property(tree, (node) => void expect(valueOf(`\${${print(node)}}`)).toBe(Number(compute(node)))),
      SEEDED,
    );
  });

  test('text in a variable is never evaluated, and any text survives quoting', () => {
    const text = fc.string({ unit: fc.constantFrom('$', '#', '{', '}', "'", '"', '\\', 'n', ' ', 'é') });
    fc.assert(
      fc.property(text, (value) => {
        expect(valueOf('<${value}>', { value })).toBe(`<${value}>`);
        expect(valueOf(`\${'${value.replace(/['\\]/g, '\\$&')}'}`)).toBe(value);
      }),
      SEEDED,
    );
  });

  test('any jumble gives a value or an ExpressionError', () => {
    const words =
      "n name amount none list payment 1 0 .5 'a' ( ) [ ] . , ? : + - * / % < == && ! empty size() decimal(";
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 6 }), (parts) => {
        let value;
        try {
          value = valueOf(`\${${parts.join(' ')}}`);
        } catch (error) {
          return error instanceof ExpressionError;
        }
        return value !== undefined;
      }),
      { ...SEEDED, numRuns: 5_000 },
    );
  });
});
