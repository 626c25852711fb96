import { NativeSelect, Stack, Title } from '@mantine/core';
import { labelOf } from '../../../format/words.js';
import { Edited } from './edited.js';
import type { BpmnModeler, Shape } from './modeler.js';
import { SECTIONS } from './properties.js';
import { PairsInput, PropertyInput } from './property-inputs.js';

const keys = new WeakMap<Shape, number>();
let shapesSeen = 0;

/** The properties of the selected element. Its list of elements is the keyboard's way to select one. */
export function PropertiesPanel({ modeler }: { modeler: BpmnModeler }) {
  const [selection, elements] = [modeler.get('selection'), modeler.get('elementRegistry')];
  const root = modeler.get('canvas').getRootElement();
  const [selected = root] = selection.get();
  const shape = selected.labelTarget ?? selected;
  const edited = new Edited(modeler, shape);
  // Not by its id, which may be what is being edited.
  if (!keys.has(shape)) keys.set(shape, ++shapesSeen);
  const choices = [root, ...elements.getAll().filter((each) => each.parent && !each.labelTarget)];

  return (
    <section className="diagram-properties" aria-label="Properties">
      <NativeSelect
        size="xs"
        label="Element"
        data={choices.map((each) => ({ value: each.id, label: describe(each) }))}
        value={shape.id}
        onChange={({ target }) =>
          selection.select(target.value === root.id ? null : (elements.get(target.value) ?? null))
        }
      />
      {SECTIONS.filter(({ applies }) => applies(edited)).map(({ title, properties }) => (
        <Stack key={`${keys.get(shape)} ${title}`} gap="xs">
          <Title order={3}>{title}</Title>
          {properties.map((each) =>
            'parts' in each ? (
              <PairsInput key={each.label} edited={edited} pairs={each} />
            ) : (
              <PropertyInput key={each.label} edited={edited} property={each} />
            ),
          )}
        </Stack>
      ))}
    </section>
  );
}

function describe({ id, type, businessObject: { name } }: Shape): string {
  return `${labelOf(type.replace('bpmn:', ''))}: ${typeof name === 'string' && name ? name : id}`;
}
