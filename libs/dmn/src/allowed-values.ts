import type { XmlElement } from '@countersign/bpmn';
import { isContext, type Scope, type Value } from '@countersign/feel';
import { typeRefOf, type Cells } from './cells.js';

/** Throws if a value is not among those that are allowed. `what` names it, and the value itself is never quoted. */
export type Check = (value: Value, scope: Scope, what: string) => void;

const MAX_DEPTH = 100;

/** The values that a file allows: in a table's columns, and in its item definitions. Null is always allowed. */
export class AllowedValues {
  private readonly types = new Map<string, Check>();
  private depth = 0;

  constructor(
    definitions: XmlElement,
    private readonly cells: Cells,
  ) {
    for (const item of definitions.children('dmn:itemDefinition'))
      this.types.set(item.attribute('name') ?? '', this.ofItem(item));
  }

  /** For whatever has the `typeRef` of `typed`, and the values in `listed`. */
  check(typed: XmlElement | undefined, listed?: XmlElement): Check {
    return this.both(typeRefOf(typed), listed);
  }

  private both(type: string, listed: XmlElement | undefined): Check {
    const tests = this.cells.ranking(listed);
    return (value, scope, what) => {
      if (value === null || this.cells.listsAreHints) return;
      if (tests && !tests.matches(value, scope)) {
        const allowed = listed?.child('dmn:text')?.text.slice(0, 200) ?? '';
        throw new Error(`${what} is not among its allowed values: ${allowed}.`);
      }
      if (this.depth === MAX_DEPTH) throw new Error(`The type ${type} is defined by itself.`);
      this.depth++;
      try {
        this.types.get(type)?.(value, scope, what);
      } finally {
        this.depth--;
      }
    };
  }

  private ofItem(item: XmlElement): Check {
    const own = this.both(
      item.child('dmn:typeRef')?.text.replace(/^.*:/, '') ?? '',
      item.child('dmn:allowedValues'),
    );
    const components = item
      .children('dmn:itemComponent')
      .map((part) => [part.attribute('name') ?? '', this.ofItem(part)] as const);
    const isCollection = item.attribute('isCollection') === 'true';
    return (value, scope, what) => {
      for (const one of isCollection && Array.isArray(value) ? value : [value]) {
        own(one, scope, what);
        if (isContext(one))
          for (const [name, check] of components) check(one[name] ?? null, scope, `${what}'s "${name}"`);
      }
    };
  }
}
