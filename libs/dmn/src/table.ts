import type { XmlElement } from '@countersign/bpmn';
import { asType, type Scope, type Value } from '@countersign/feel';
import { CELL_INPUT, typeRefOf, type Cell, type Cells } from './cells.js';
import type { Logic } from './decision.js';
import { AGGREGATIONS, HIT_POLICIES, type Hit } from './hit-policies.js';

export function readTable(xml: XmlElement, cells: Cells): Logic {
  const refuse = (at: XmlElement, message: string) => cells.reader.refuse(at, message);
  const inputs = xml.children('dmn:input').map((input) => {
    const expression = input.child('dmn:inputExpression');
    const name = input.attribute('vendor:inputVariable') ?? CELL_INPUT;
    const what = `The input "${input.attribute('label') ?? expression?.child('dmn:text')?.text ?? ''}"`;
    const check = cells.allowed.check(expression, input.child('dmn:inputValues'));
    return { name, what, check, value: cells.expression(expression), type: typeRefOf(expression) };
  });
  const outputs = xml.children('dmn:output').map((output) => ({
    name: output.attribute('name') ?? '',
    type: typeRefOf(output),
    ranking: cells.ranking(output.child('dmn:outputValues')),
    check: cells.allowed.check(output, output.child('dmn:outputValues')),
    otherwise: cells.expression(output.child('dmn:defaultOutputEntry')),
  }));
  const rules = xml.children('dmn:rule').map((rule, index) => {
    const when = rule.children('dmn:inputEntry').map((entry) => cells.condition(entry));
    const gives = rule.children('dmn:outputEntry').map((entry) => cells.expression(entry));
    if (when.length !== inputs.length || gives.length !== outputs.length)
      refuse(rule, 'A rule needs one entry for each column.');
    return { id: rule.attribute('id') ?? `rule ${index + 1}`, when, gives };
  });

  const policyName = xml.attribute('hitPolicy') ?? 'UNIQUE';
  const aggregationName = xml.attribute('aggregation');
  const [policy, aggregate] = [HIT_POLICIES.get(policyName), AGGREGATIONS.get(aggregationName ?? '')];
  if (!policy) refuse(xml, `The hit policies are ${[...HIT_POLICIES.keys()].join(', ')}.`);
  if (policy?.ranked && !outputs.some(({ ranking }) => ranking))
    refuse(xml, `${policyName} needs an output that lists its values.`);
  if (aggregationName && (!aggregate || policyName !== 'COLLECT' || outputs.length !== 1)) {
    refuse(xml, 'An aggregation is SUM, MIN, MAX or COUNT, of a COLLECT table with one output.');
  }
  if (outputs.length === 0 || new Set(outputs.map(({ name }) => name)).size < outputs.length) {
    refuse(xml, 'A table needs outputs, each with a name of its own.');
  }

  function hitOf(id: string, gives: (Cell | undefined)[], scope: Scope): Hit {
    const values = gives.map((cell) => cell?.(scope));
    const rank = outputs.map(({ name, check, ranking }, at) => {
      check(values[at] ?? null, scope, `The output "${name}" of "${id}"`);
      const position = ranking?.position(values[at] ?? null, scope) ?? 0;
      return position < 0 ? Number.MAX_SAFE_INTEGER : position;
    });
    // A blank entry gives no output at all, which is not the same as null.
    const given = outputs.flatMap(({ name }, at) =>
      values[at] === undefined ? [] : [[name, values[at]] as const],
    );
    return { id, rank, row: Object.fromEntries(given) };
  }
  const valueOf = ({ row }: Hit): Value =>
    outputs.length === 1
      ? (Object.values(row)[0] ?? null)
      : Object.fromEntries(outputs.map(({ name }) => [name, row[name] ?? null]));

  return (scope) => {
    const columns = inputs.map(({ name, what, check, value, type }) => {
      const input = asType(value?.(scope) ?? null, type);
      check(input, scope, what);
      return { input, scope: scope.with({ [name]: input }) };
    });
    const hits: Hit[] = [];
    for (const { id, when, gives } of rules) {
      if (columns.every((column, at) => when[at]?.(column.input, column.scope) ?? true))
        hits.push(hitOf(id, gives, scope));
      if (hits.length > 0 && policyName === 'FIRST') break;
    }
    const chosen = policy?.choose(hits, scope) ?? [];
    const ids = chosen.map(({ id }) => id);
    if (hits.length === 0 && outputs.some(({ otherwise }) => otherwise)) {
      chosen.push(
        hitOf(
          'default',
          outputs.map(({ otherwise }) => otherwise),
          scope,
        ),
      );
    }
    if (aggregate) {
      const values = chosen
        .map((hit) => asType(valueOf(hit), outputs[0]?.type ?? ''))
        .filter((value) => value !== null);
      const value = aggregate(values, scope);
      return { value, rows: value === null ? [] : [{ [outputs[0]?.name ?? '']: value }], rules: ids };
    }
    const values = chosen.map(valueOf);
    const multiple = policy?.multiple;
    return {
      value: multiple ? values : (values[0] ?? null),
      rows: chosen.map(({ row }) => row),
      multiple,
      rules: ids,
    };
  };
}
