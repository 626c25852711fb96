import type { XmlElement } from '@countersign/bpmn';
import { Lambda, type Context, type Scope } from '@countersign/feel';
import type { Cells } from './cells.js';
import type { Logic } from './decision.js';
import { readTable } from './table.js';

/** The one expression inside `holder`, of whichever kind. */
export function readLogic(holder: XmlElement, cells: Cells): Logic {
  const [xml] = holder.children((name) => BOXES.has(name));
  const logic = xml && BOXES.get(xml.name)?.(xml, cells);
  if (logic) return logic;
  const kinds = [...BOXES.keys()].join(', ').replaceAll('dmn:', '');
  cells.reader.refuse(holder, `It needs one of these as its logic: ${kinds}.`);
  return () => ({ value: null });
}

export function readFunction(xml: XmlElement, cells: Cells): Logic {
  if ((xml.attribute('kind') ?? 'FEEL') !== 'FEEL')
    cells.reader.refuse(xml, 'Only a FEEL function can be run.');
  const parameters = xml.children('dmn:formalParameter').map(nameOf);
  const body = readLogic(xml, cells);
  return (scope) => ({
    value: new Lambda(parameters, (args) => {
      const given = parameters.map((name, index) => [name, args[index] ?? null] as const);
      return body(scope.with(Object.fromEntries(given))).value;
    }),
  });
}

const nameOf = (xml: XmlElement | undefined) => xml?.attribute('name') ?? '';

function readItems(holder: XmlElement, cells: Cells): Logic[] {
  return holder.children((name) => BOXES.has(name)).flatMap((xml) => BOXES.get(xml.name)?.(xml, cells) ?? []);
}

const BOXES = new Map<string, (xml: XmlElement, cells: Cells) => Logic>(
  Object.entries({
    'dmn:decisionTable': readTable,
    'dmn:functionDefinition': readFunction,
    'dmn:literalExpression'(xml: XmlElement, cells: Cells) {
      const value = cells.expression(xml);
      return (scope: Scope) => ({ value: value?.(scope) ?? null });
    },
    'dmn:list'(xml: XmlElement, cells: Cells) {
      const items = readItems(xml, cells);
      return (scope: Scope) => ({ value: items.map((item) => item(scope).value) });
    },
    'dmn:relation'(xml: XmlElement, cells: Cells) {
      const columns = xml.children('dmn:column').map(nameOf);
      const rows = xml.children('dmn:row').map((row) => readItems(row, cells));
      return (scope: Scope) => ({
        value: rows.map((row) =>
          Object.fromEntries(columns.map((name, at) => [name, row[at]?.(scope).value ?? null])),
        ),
      });
    },
    /** An entry with no name is the result. */
    'dmn:context'(xml: XmlElement, cells: Cells) {
      const entries = xml
        .children('dmn:contextEntry')
        .map((entry) => [nameOf(entry.child('dmn:variable')), readLogic(entry, cells)] as const);
      return (scope: Scope) => {
        const context = Object.create(null) as Context;
        for (const [name, logic] of entries) {
          const { value } = logic(scope.with(context));
          if (!name) return { value };
          context[name] = value;
        }
        return { value: { ...context } };
      };
    },
    'dmn:invocation'(xml: XmlElement, cells: Cells) {
      const callee = readLogic(xml, cells);
      const bindings = new Map(
        xml
          .children('dmn:binding')
          .map((binding) => [nameOf(binding.child('dmn:parameter')), readLogic(binding, cells)]),
      );
      return (scope: Scope) => {
        const { value: target } = callee(scope);
        if (!(target instanceof Lambda)) throw new Error('What it invokes is not a function.');
        return {
          value: target.call(
            target.parameters.map((name) => bindings.get(name)?.(scope).value ?? null),
            scope,
          ),
        };
      };
    },
  }),
);
