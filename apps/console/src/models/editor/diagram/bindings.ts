import type { Edited } from './edited.js';
import type { Moddle } from './modeler.js';

/** Where a property is kept in the model. An empty value takes it out. */
export interface Binding {
  read(edited: Edited): string;
  write(edited: Edited, value: string): void;
}

/** The part of an element that holds a property. */
export type Holder = (edited: Edited) => Moddle;

const itself: Holder = ({ element }) => element;
const textOf = (value: unknown) => (typeof value === 'string' ? value : '');

export function standard(name: string, holder = itself): Binding {
  return {
    read: (edited) => textOf(holder(edited)[name]),
    write: (edited, value) => edited.update(holder(edited), { [name]: value || undefined }),
  };
}

/** `names` are the vendors' spellings of one attribute. */
export function attribute(space: 'vendor' | 'countersign', names: string[], holder = itself): Binding {
  return {
    read: (edited) => holder(edited).$attrs?.[edited.attributeName(holder(edited), space, names)] ?? '',
    write(edited, value) {
      const name = edited.attributeName(holder(edited), space, names, { declare: true });
      edited.update(holder(edited), { [name]: value || undefined });
    },
  };
}

export const vendor = (...names: string[]): Binding => attribute('vendor', names);
export const ours = (name: string): Binding => attribute('countersign', [name]);

/** An expression that is an element of its own. It keeps its language. */
export function expression(name: string, holder = itself): Binding {
  return {
    read: (edited) => textOf((holder(edited)[name] as Moddle | undefined)?.body),
    write(edited, body) {
      const part = holder(edited);
      const { language } = (part[name] ?? {}) as Partial<Moddle>;
      edited.update(part, {
        [name]: body ? edited.create('FormalExpression', part, { body, language }) : undefined,
      });
    },
  };
}

export const documentation: Binding = {
  read: ({ element }) => textOf((element.documentation as Moddle[] | undefined)?.[0]?.text),
  write: (edited, text) =>
    edited.update(edited.element, {
      documentation: text ? [edited.create('Documentation', edited.element, { text })] : [],
    }),
};

export const script: Binding = {
  read: ({ element }) => textOf(element.script),
  write: (edited, text) =>
    edited.update(edited.element, {
      script: text || undefined,
      scriptFormat: edited.element.scriptFormat ?? 'javascript',
    }),
};

/** A message, signal, error or escalation. The file declares each once, and the element refers to it. */
export function declared(type: string, by: string, holder: Holder): Binding {
  const reference = `${type.toLowerCase()}Ref`;
  return {
    read: (edited) => textOf((holder(edited)[reference] as Moddle | undefined)?.[by]),
    write(edited, value) {
      const { definitions } = edited;
      const all = definitions.rootElements as Moddle[];
      let found = all.find((each) => each.$type === `bpmn:${type}` && each[by] === value);
      if (value && !found) {
        found = edited.create(type, definitions, { [by]: value });
        edited.update(definitions, { rootElements: [...all, found] });
      }
      edited.update(holder(edited), { [reference]: found });
    },
  };
}

export function extensionText(name: string): Binding {
  return {
    read: (edited) => edited.extensions(name)[0]?.$body ?? '',
    write(edited, $body) {
      for (const old of edited.extensions(name)) edited.removeExtension(old);
      if ($body) edited.addExtension(name, { $body });
    },
  };
}
