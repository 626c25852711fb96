/** A part of a process with one way in and one way out. */
export type Block = [entry: string, exit: string];

export interface Sheet {
  /** The XML of one scope's elements. */
  parts: string[];
}

/** Writes BPMN elements and the flows between them, each with an id of its own. */
export class Drawing {
  private ids = 0;

  protected node({ parts }: Sheet, type: string, attributes = '', inside = ''): Block {
    const id = this.id(type);
    parts.push(`<${type} id="${id}" ${attributes}>${inside}</${type}>`);
    return [id, id];
  }

  protected chain(sheet: Sheet, first: Block, ...rest: Block[]): Block {
    return rest.reduce(([entry, exit], [next, last]) => {
      this.flow(sheet, exit, next);
      return [entry, last];
    }, first);
  }

  protected flow({ parts }: Sheet, from: string, to: string, test?: string, id = this.id('flow')): void {
    const condition = test
      ? `<conditionExpression xsi:type="tFormalExpression">\${${test}}</conditionExpression>`
      : '';
    parts.push(`<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}">${condition}</sequenceFlow>`);
  }

  protected id(prefix: string): string {
    return `${prefix}${++this.ids}`;
  }
}
