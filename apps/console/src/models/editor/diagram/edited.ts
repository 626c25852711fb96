import type { BpmnModeler, Moddle, Shape } from './modeler.js';

/** As the engine reads them: `vendor` is any of four. The first is written where a file declares none. */
const NAMESPACES = {
  vendor: [
    'http://camunda.org/schema/1.0/bpmn',
    'http://flowable.org/bpmn',
    'http://activiti.org/bpmn',
    'http://operaton.org/schema/1.0/bpmn',
  ],
  countersign: ['urn:countersign:bpmn'],
};

type Space = keyof typeof NAMESPACES;

/** One element of a diagram, with the ways to read and change what the engine reads. Each change can be undone. */
export class Edited {
  /** For a pool, its process. */
  readonly element: Moddle;

  constructor(
    private readonly modeler: BpmnModeler,
    private readonly shape: Shape,
  ) {
    this.element = (shape.businessObject.processRef as Moddle | undefined) ?? shape.businessObject;
  }

  is(...types: string[]): boolean {
    return types.some((type) => this.element.$instanceOf(`bpmn:${type}`));
  }

  event(kind: string): Moddle | undefined {
    return (this.element.eventDefinitions as Moddle[] | undefined)?.find(
      ({ $type }) => $type === `bpmn:${kind}EventDefinition`,
    );
  }

  get definitions(): Moddle {
    return this.modeler.getDefinitions() as Moddle;
  }

  isTaken(id: string): boolean {
    const holder = this.modeler.get('moddle').ids.assigned(id);
    return !!holder && holder !== this.element;
  }

  update(part: Moddle, properties: object): void {
    const modeling = this.modeler.get('modeling');
    if (part === this.shape.businessObject) modeling.updateProperties(this.shape, properties);
    else modeling.updateModdleProperties(this.shape, part, properties);
  }

  create(type: string, parent: Moddle, properties: object = {}): Moddle {
    return Object.assign(this.modeler.get('bpmnFactory').create(`bpmn:${type}`, properties), {
      $parent: parent,
    });
  }

  /** The name under which `part` has one of these attributes, or else would be given the first. */
  attributeName(part: Moddle, space: Space, names: string[], { declare = false } = {}): string {
    const spelt = this.prefixesOf(part, space).flatMap(([prefix]) =>
      names.map((name) => `${prefix}:${name}`),
    );
    const found = spelt.find((name) => part.$attrs?.[name] !== undefined) ?? spelt[0];
    return found ?? (declare ? `${this.declare(space)[0]}:${names[0] ?? ''}` : '');
  }

  /** Its vendor's extension elements of one name, or those inside the one named `within`. */
  extensions(name: string, within?: string): Moddle[] {
    const all = within
      ? this.extensions(within).flatMap(({ $children = [] }) => $children)
      : (((this.element.extensionElements as Moddle | undefined)?.values ?? []) as Moddle[]);
    return all.filter(
      ({ $descriptor: { ns } }) => ns.localName === name && NAMESPACES.vendor.includes(ns.uri ?? ''),
    );
  }

  addExtension(name: string, properties: object, within?: string): Moddle {
    const [prefix, uri] = this.prefixesOf(this.element, 'vendor')[0] ?? this.declare('vendor');
    const added = this.modeler.get('moddle').createAny(`${prefix}:${name}`, uri, properties);
    this.changeExtensions(within, (all) => [...all, added]);
    return added;
  }

  removeExtension(removed: Moddle, within?: string): void {
    this.changeExtensions(within, (all) => all.filter((each) => each !== removed));
  }

  private changeExtensions(within: string | undefined, change: (all: Moddle[]) => Moddle[]): void {
    const { element } = this;
    if (within) {
      const holder = this.extensions(within)[0] ?? this.addExtension(within, {});
      this.update(holder, { $children: change(holder.$children ?? []) });
      return;
    }
    const values = change(((element.extensionElements as Moddle | undefined)?.values ?? []) as Moddle[]);
    this.update(element, {
      extensionElements:
        values.length > 0 ? this.create('ExtensionElements', element, { values }) : undefined,
    });
  }

  private prefixesOf(part: Moddle, space: Space): [prefix: string, uri: string][] {
    const scopes = [this.definitions];
    for (let at: Moddle | undefined = part; at; at = at.$parent) scopes.push(at);
    return scopes
      .flatMap(({ $attrs = {} }) => Object.entries($attrs))
      .filter(([name, uri]) => name.startsWith('xmlns:') && NAMESPACES[space].includes(uri))
      .map(([name, uri]) => [name.slice('xmlns:'.length), uri]);
  }

  private declare(space: Space): [prefix: string, uri: string] {
    const [prefix, uri] = [space === 'vendor' ? 'camunda' : space, NAMESPACES[space][0] ?? ''];
    Object.assign(this.definitions.$attrs ?? {}, { [`xmlns:${prefix}`]: uri });
    return [prefix, uri];
  }
}
