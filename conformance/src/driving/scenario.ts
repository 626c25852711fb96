import { XmlElement, type JsonObject } from '@countersign/bpmn';
import { MODELLER, OPERATOR, asVariables, type ModelFile, type RestEngine } from './rest-engine.js';

/** A model to run, and what a client needs to know about it. All but the inputs is read from its XML. */
export class Scenario {
  /** The topic of each external task. */
  readonly topics = new Map<string, string>();
  /** The fields that each task's form lets a person fill in. */
  private readonly fields = new Map<string, string[]>();
  private readonly definitions: XmlElement;

  /**
   * `model` is started at its first process; `needs` are the models and decisions that it calls.
   * Each set of `inputs` is a way through it, and the first is one that leads to the end.
   */
  constructor(
    readonly name: string,
    readonly model: { name: string; content: string },
    readonly needs: ModelFile[] = [],
    readonly inputs: JsonObject[] = [{}],
  ) {
    this.definitions = XmlElement.parse(model.content);
    for (const element of descendantsOf(this.definitions)) {
      const [id = '', topic] = [element.attribute('id'), element.attribute('vendor:topic')];
      if (topic) this.topics.set(id, topic);
      const fields = element.name === 'userTask' ? descendantsOf(element).filter(isField) : [];
      const editable = fields.filter((field) => !descendantsOf(field).some(saysReadOnly));
      if (fields.length > 0)
        this.fields.set(
          id,
          editable.flatMap((field) => field.attribute('id') ?? []),
        );
    }
  }

  /** Flowable takes one file to a deployment. */
  get deployments(): ModelFile[][] {
    return [...this.needs, this.model].map((file) => [file]);
  }

  variablesFor(elementId: string | undefined, inputs: JsonObject): JsonObject {
    const fields = this.fields.get(elementId ?? '');
    return Object.fromEntries(Object.entries(inputs).filter(([name]) => fields?.includes(name) ?? true));
  }

  /** By its key, or by the message or the signal that its start event waits for. */
  async start(engine: RestEngine, inputs: JsonObject): Promise<void> {
    const process = this.definitions.child('process');
    const start = process?.child('startEvent');
    const [message, signalName] = (['message', 'signal'] as const).map((kind) => {
      const id = start?.child(`${kind}EventDefinition`)?.attribute(`${kind}Ref`);
      return this.definitions
        .children(kind)
        .find((event) => id && event.attribute('id') === id)
        ?.attribute('name');
    });
    const variables = asVariables(inputs);
    if (signalName) return engine.call(OPERATOR, 'POST runtime/signals', { signalName, variables });
    const what = message ? { message } : { processDefinitionKey: process?.attribute('id') };
    return engine.call(MODELLER, 'POST runtime/process-instances', { ...what, variables });
  }
}

export function descendantsOf(xml: XmlElement): XmlElement[] {
  return xml.children(() => true).flatMap((child) => [child, ...descendantsOf(child)]);
}

function isField({ name }: XmlElement): boolean {
  return name === 'vendor:formField' || name === 'vendor:formProperty';
}

function saysReadOnly(xml: XmlElement): boolean {
  return xml.name === 'vendor:constraint' && xml.attribute('name') === 'readonly';
}
