import { Expression } from '../expressions/expression.js';
import { ExpressionError } from '../expressions/values.js';
import type { XmlElement } from './xml.js';

export interface ModelProblem {
  elementId: string | undefined;
  line: number;
  message: string;
}

/** Reads values out of XML and gathers what is wrong, so that one attempt reports every problem. */
export class Reader {
  readonly problems: ModelProblem[] = [];

  private readonly declarations = new Map<string, XmlElement>();

  /** Notes the messages, signals, errors and escalations that the file's events may refer to. */
  declare(definitions: XmlElement): void {
    for (const xml of definitions.children((name) => /^(message|signal|error|escalation)$/.test(name))) {
      this.declarations.set(`${xml.name} ${xml.attribute('id') ?? ''}`, xml);
    }
  }

  /** A reference may have a namespace prefix. */
  declared(what: string, reference: string | undefined): XmlElement | undefined {
    return reference ? this.declarations.get(`${what} ${reference.replace(/^.*:/, '')}`) : undefined;
  }

  refuse(at: XmlElement, message: string): void {
    this.problems.push({ elementId: at.nearestId, line: at.line, message });
  }

  expression(at: XmlElement, source: string | undefined): Expression | undefined {
    if (source === undefined) return undefined;
    try {
      return new Expression(source);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      this.refuse(at, `${source.slice(0, 80)} is not a valid expression. ${error.message}`);
      return undefined;
    }
  }

  attribute(at: XmlElement, ...names: string[]): Expression | undefined {
    return this.expression(at, at.attribute(...names));
  }

  flag(at: XmlElement, ...names: string[]): boolean | undefined {
    const values = names.flatMap((name) => at.attribute(name) ?? []);
    const wrong = values.find((value) => value !== 'true' && value !== 'false');
    if (wrong) this.refuse(at, `Expected true or false, but found "${wrong}".`);
    return values.length === 0 ? undefined : values.includes('true');
  }

  /** Refuses, at deployment, a constant that `parse` would throw on at run time. */
  tryConstant(at: XmlElement, expression: Expression | undefined, parse: (text: string) => unknown): void {
    try {
      if (expression?.constant !== undefined) parse(expression.constant);
    } catch (error) {
      this.refuse(at, (error as Error).message);
    }
  }
}

export function splitList(text: string | undefined, separator: RegExp | string = ','): string[] {
  return (text ?? '')
    .split(separator)
    .map((item) => item.trim())
    .filter((item) => item !== '');
}
