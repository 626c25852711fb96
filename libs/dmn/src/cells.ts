import { Expression, type Json, type Reader, type XmlElement } from '@countersign/bpmn';
import { Feel, FeelTests, toJson, type Scope, type Value } from '@countersign/feel';
import { AllowedValues } from './allowed-values.js';

export type Cell = (scope: Scope) => Value;
export type Condition = (input: Value, scope: Scope) => boolean;

/** What Camunda calls the input inside its entries, unless the column says otherwise. */
export const CELL_INPUT = 'cellInput';

/** Reads the texts of a file in its dialect: FEEL, or JUEL in Flowable's files and wherever Camunda's ask for it. */
export class Cells {
  /** Flowable and Camunda only offer a column's values in their editors, and tables written for them count on that. */
  readonly listsAreHints: boolean;
  readonly allowed: AllowedValues;
  private readonly flowable: boolean;
  private readonly language: string;

  constructor(
    definitions: XmlElement,
    private readonly names: string[],
    readonly reader: Reader,
  ) {
    this.flowable = /(flowable|activiti)\.org/.test(definitions.attribute('namespace') ?? '');
    this.language = this.flowable ? 'juel' : (definitions.attribute('expressionLanguage') ?? 'feel');
    this.listsAreHints =
      this.flowable || /(camunda|operaton)\.org/.test(definitions.attribute('namespace') ?? '');
    this.allowed = new AllowedValues(definitions, this);
  }

  /** Undefined if it is blank. */
  expression(xml: XmlElement | undefined): Cell | undefined {
    return this.read(xml, (text, juel) => {
      if (!juel) return new Feel(text, this.names).evaluate;
      const expression = new Expression(wrapped(text));
      return (scope) => expression.evaluate(forJuel(scope));
    });
  }

  /** Undefined if it lets everything through. */
  condition(xml: XmlElement | undefined): Condition | undefined {
    return this.read<Condition | undefined>(xml, (text, juel) => {
      if (text === '-') return undefined;
      if (!juel) {
        const tests = new FeelTests(text, this.names);
        return (input, scope) => tests.matches(input, scope);
      }
      // Flowable leaves out the input, and the operator too if that is ==.
      const subject = /^([=!]=|[<>.])/.test(text) ? CELL_INPUT : `${CELL_INPUT} == `;
      const expression = new Expression(wrapped(this.flowable && !isWrapped(text) ? subject + text : text));
      return (input, scope) => expression.holds(forJuel(scope.with({ [CELL_INPUT]: input })));
    });
  }

  /** A list of values. Those of an output go from the highest priority down. */
  ranking(xml: XmlElement | undefined): FeelTests | undefined {
    return this.read(xml, (text) => new FeelTests(text, this.names));
  }

  private read<Read>(
    xml: XmlElement | undefined,
    parse: (text: string, juel: boolean) => Read,
  ): Read | undefined {
    const text = xml?.child('dmn:text')?.text;
    if (!xml || !text) return undefined;
    const language = xml.attribute('expressionLanguage') ?? this.language;
    try {
      if (!/feel|juel/i.test(language))
        throw new Error(`A decision is written in FEEL or JUEL, not in ${language}.`);
      return parse(text, /juel/i.test(language) || isWrapped(text));
    } catch (error) {
      this.reader.refuse(xml, `${text.slice(0, 80)}: ${(error as Error).message}`);
      return undefined;
    }
  }
}

/** Without the prefix that DMN 1.1 gives it. */
export function typeRefOf(xml: XmlElement | undefined): string {
  return xml?.attribute('typeRef')?.replace(/^.*:/, '') ?? '';
}

const isWrapped = (text: string) => /^[$#]\{/.test(text);
const wrapped = (text: string) => (isWrapped(text) ? text : `\${${text}}`);

function forJuel(scope: Scope): Parameters<Expression['evaluate']>[0] {
  const variable = (name: string): Json | undefined => {
    const value = scope.variable(name);
    return value === undefined ? undefined : toJson(value, scope);
  };
  return { variable, execution: {}, now: scope.now };
}
