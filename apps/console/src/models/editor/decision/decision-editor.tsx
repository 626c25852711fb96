import 'bpmn-js/dist/assets/diagram-js.css';
import 'dmn-js/dist/assets/dmn-font/css/dmn.css';
import 'dmn-js/dist/assets/dmn-js-shared.css';
import 'dmn-js/dist/assets/dmn-js-drd.css';
import 'dmn-js/dist/assets/dmn-js-decision-table.css';
import 'dmn-js/dist/assets/dmn-js-decision-table-controls.css';
import 'dmn-js/dist/assets/dmn-js-literal-expression.css';
import 'dmn-js/dist/assets/dmn-js-boxed-expression.css';
import 'dmn-js/dist/assets/dmn-js-boxed-expression-controls.css';
import '../adopt-styles.js';
import { NativeSelect } from '@mantine/core';
import Modeler, { type View } from 'dmn-js/lib/Modeler';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { THEME_COLOURS } from '../../../diagram/drawing.js';
import { Toolbar } from '../../../ui/toolbar.js';
import type { EditorProps } from '../file-editor.js';

/** dmn-js reads only DMN 1.3. The engine reads a table of any version alike, and 1.3 can say all that those do. */
const asDmn13 = (xml: string) =>
  xml.replace(
    /https?:\/\/www\.omg\.org\/spec\/DMN\/\d{8}(\/dmn\.xsd|\/MODEL\/)?(?=["'])/g,
    'https://www.omg.org/spec/DMN/20191111/MODEL/',
  );

export default function DecisionEditor(props: EditorProps) {
  const container = useRef<HTMLDivElement>(null);
  const modeler = useRef<Modeler>(null);
  const [text] = useState(props.text);
  const [{ views, activeView }, setViews] = useState<{ views: View[]; activeView?: View }>({ views: [] });
  const changed = useEffectEvent(props.onChange);
  const failed = useEffectEvent(props.onFailure);

  useEffect(() => {
    const opened = new Modeler({ container: container.current, drd: { drdRenderer: THEME_COLOURS } });
    modeler.current = opened;
    opened.on('views.changed', (event) => setViews({ ...event }));
    opened.on('viewer.created', ({ viewer }) =>
      viewer.on(
        'commandStack.changed',
        () => void opened.saveXML({ format: true }).then(({ xml }) => changed(xml)),
      ),
    );
    opened
      .importXML(asDmn13(text))
      .then(({ warnings: [lost] }) => {
        if (lost) throw new Error(`The table editor would lose a part of it: ${lost.message}`);
        const table = opened.getViews().find(({ type }) => type === 'decisionTable');
        return table && opened.open(table);
      })
      .catch(failed);
    return () => opened.destroy();
  }, [text]);

  const choices = views.filter(({ type }) => type !== 'drd' || text.includes('DMNShape'));
  return (
    <>
      {choices.length > 1 && (
        <Toolbar>
          <NativeSelect
            aria-label="Decision"
            data={choices.map(({ id, name, type }) => ({
              value: id,
              label: type === 'drd' ? 'The diagram of decisions' : (name ?? id),
            }))}
            value={activeView?.id ?? ''}
            onChange={({ currentTarget }) => {
              const view = views.find(({ id }) => id === currentTarget.value);
              if (view) void modeler.current?.open(view);
            }}
          />
        </Toolbar>
      )}
      <div ref={container} className="model-editor decision-editor" data-view={activeView?.type} />
    </>
  );
}
