import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import 'bpmn-js/dist/assets/bpmn-font/css/bpmn.css';
import './diagram-editor.css';
import { ActionIcon, Checkbox, Group } from '@mantine/core';
import { IconArrowBackUp, IconArrowForwardUp, IconMaximize, IconMinus, IconPlus } from '@tabler/icons-react';
import { useEffect, useEffectEvent, useLayoutEffect, useReducer, useRef, useState } from 'react';
import { fitDiagram } from '../../../diagram/drawing.js';
import { withLayout } from '../../../diagram/with-layout.js';
import type { EditorProps } from '../file-editor.js';
import { annotate } from './annotations.js';
import { createModeler, type BpmnModeler } from './modeler.js';
import { PropertiesPanel } from './properties-panel.js';

const PALETTE_WIDTH = 110;

export default function DiagramEditor({ report, pointer, ...props }: EditorProps) {
  const container = useRef<HTMLDivElement>(null);
  const [text] = useState(props.text);
  const [modeler, setModeler] = useState<BpmnModeler>();
  const [showsTransactions, showTransactions] = useState(true);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const changed = useEffectEvent(props.onChange);
  const failed = useEffectEvent(props.onFailure);

  useEffect(() => {
    const opened = createModeler(container.current as HTMLElement);
    const resizes = new ResizeObserver(() => fitDiagram(opened.get('canvas'), PALETTE_WIDTH));
    withLayout(text)
      .then((xml) => opened.importXML(xml))
      .then(({ warnings }) => {
        const lost = (warnings as unknown as Error[]).find(({ message }) =>
          /unparsable|unresolved/.test(message),
        );
        if (lost) throw new Error(`The diagram editor would lose a part of it: ${lost.message}`);
        opened.on(
          'commandStack.changed',
          () => void opened.saveXML({ format: true }).then(({ xml }) => xml && changed(xml)),
        );
        opened.on(['commandStack.changed', 'selection.changed', 'root.set'], () => redraw());
        resizes.observe(container.current as HTMLElement);
        setModeler(opened);
      })
      .catch(failed);
    return () => {
      resizes.disconnect();
      opened.destroy();
    };
  }, [text]);

  const chosen = pointer && 'transaction' in pointer ? pointer.transaction : undefined;
  // As a layout effect, it is undone before the modeler is destroyed.
  useLayoutEffect(
    () =>
      modeler &&
      report &&
      annotate(modeler, showsTransactions ? report : { ...report, processes: [] }, chosen),
    [modeler, report, chosen, showsTransactions],
  );
  useEffect(() => {
    if (pointer) container.current?.scrollIntoView({ block: 'nearest' });
    const shape = pointer && 'elementId' in pointer && modeler?.get('elementRegistry').get(pointer.elementId);
    if (!shape || !shape.parent) return;
    modeler?.get('canvas').scrollToElement(shape);
    modeler?.get('selection').select(shape);
  }, [modeler, pointer]);

  return (
    <div className="diagram-editor">
      <div className="diagram-stage">
        <div ref={container} className="model-editor" />
        {modeler && (
          <Group className="diagram-tools" gap="sm">
            <Checkbox
              size="xs"
              label="Draw transactions"
              checked={showsTransactions}
              onChange={({ target }) => showTransactions(target.checked)}
            />
            <Tools modeler={modeler} />
          </Group>
        )}
      </div>
      {modeler && <PropertiesPanel modeler={modeler} />}
    </div>
  );
}

function Tools({ modeler }: { modeler: BpmnModeler }) {
  const [canvas, commands] = [modeler.get('canvas'), modeler.get('commandStack')];
  const tools = [
    { label: 'Undo', Icon: IconArrowBackUp, act: () => commands.undo(), disabled: !commands.canUndo() },
    { label: 'Redo', Icon: IconArrowForwardUp, act: () => commands.redo(), disabled: !commands.canRedo() },
    { label: 'Zoom out', Icon: IconMinus, act: () => canvas.zoom(canvas.zoom() * 0.8) },
    { label: 'Zoom in', Icon: IconPlus, act: () => canvas.zoom(canvas.zoom() * 1.25) },
    { label: 'Fit the diagram', Icon: IconMaximize, act: () => fitDiagram(canvas, PALETTE_WIDTH) },
  ];
  return (
    <ActionIcon.Group>
      {tools.map(({ label, Icon, act, disabled = false }) => (
        <ActionIcon
          key={label}
          variant="default"
          aria-label={label}
          title={label}
          disabled={disabled}
          onClick={act}
        >
          <Icon size={15} aria-hidden />
        </ActionIcon>
      ))}
    </ActionIcon.Group>
  );
}
