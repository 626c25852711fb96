import Modeler from 'bpmn-js/lib/Modeler';
import { THEME_COLOURS, widenLabel, type Canvas } from '../../../diagram/drawing.js';

/** A part of the model, as bpmn-moddle holds it. What it has no schema for is in `$attrs`, or is a generic element. */
export interface Moddle {
  $type: string;
  $parent?: Moddle;
  $attrs?: Record<string, string>;
  $descriptor: { isGeneric?: boolean; ns: { uri?: string; localName: string } };
  $instanceOf(type: string): boolean;
  $children?: Moddle[];
  $body?: string;
  [property: string]: unknown;
}

export interface Shape {
  id: string;
  type: string;
  businessObject: Moddle;
  labelTarget?: Shape;
  waypoints?: object[];
  parent?: Shape;
}

/** The bpmn-js services that are used here. */
interface Services {
  canvas: Canvas & { getRootElement(): Shape; scrollToElement(shape: Shape): void };
  commandStack: { undo(): void; redo(): void; canUndo(): boolean; canRedo(): boolean };
  elementRegistry: { get(id: string): Shape | undefined; getAll(): Shape[] };
  moddle: {
    ids: { assigned(id: string): Moddle | false };
    createAny(name: string, uri: string, properties?: object): Moddle;
  };
  bpmnFactory: { create(type: string, properties?: object): Moddle };
  modeling: {
    updateProperties(shape: Shape, properties: object): void;
    updateModdleProperties(shape: Shape, part: Moddle, properties: object): void;
  };
  overlays: {
    add(id: string, type: string, overlay: { position: object; html: HTMLElement; scale?: object }): void;
    remove(filter: { type: string }): void;
  };
  selection: { get(): Shape[]; select(shape: Shape | null): void };
}

export type BpmnModeler = Modeler<Services>;

/** A listener's priority. bpmn-js's own would end the event. */
const BEFORE_ITS_OWN = 1_500;

export function createModeler(container: HTMLElement): BpmnModeler {
  const modeler = new Modeler<Services>({ container, bpmnRenderer: THEME_COLOURS });
  modeler.on('shape.add', widenLabel);

  // bpmn-js copies only what it has a schema for, so a pasted task would lose all that the engine reads.
  modeler.on<{ sourceElement: Moddle; targetElement: Moddle }>(
    'moddleCopy.canCopyProperties',
    BEFORE_ITS_OWN,
    (event) => {
      const { sourceElement: source, targetElement: target } = event;
      if (source.$type === target.$type) Object.assign(target.$attrs ?? {}, source.$attrs);
    },
  );
  const copyOf = (part: Moddle): Moddle =>
    modeler.get('moddle').createAny(part.$type, part.$descriptor.ns.uri ?? '', {
      ...part,
      ...(part.$children && { $children: part.$children.map(copyOf) }),
    });
  modeler.on<{ property?: Partial<Moddle> }>('moddleCopy.canCopyProperty', ({ property }) =>
    property?.$descriptor?.isGeneric ? copyOf(property as Moddle) : undefined,
  );
  return modeler;
}
