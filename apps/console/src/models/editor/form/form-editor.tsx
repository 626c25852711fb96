import '@bpmn-io/form-js-viewer/dist/assets/form-js.css';
import '@bpmn-io/form-js-editor/dist/assets/form-js-editor.css';
import './form-editor.css';
import '../adopt-styles.js';
import { FormEditor as Editor } from '@bpmn-io/form-js-editor';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { EditorProps } from '../file-editor.js';

export default function FormEditor(props: EditorProps) {
  const container = useRef<HTMLDivElement>(null);
  const [text] = useState(props.text);
  const changed = useEffectEvent(props.onChange);
  const failed = useEffectEvent(props.onFailure);

  useEffect(() => {
    // With no pause, or the last keystrokes would be missing from the draft.
    const options = { container: container.current, debounce: false };
    const editor = new Editor(options);
    editor.on('commandStack.changed', ({ trigger }: { trigger: string }) => {
      if (trigger !== 'clear') changed(JSON.stringify(editor.saveSchema(), null, 2));
    });
    Promise.resolve()
      .then(() => editor.importSchema(JSON.parse(text)))
      .catch(failed);
    return () => editor.destroy();
  }, [text]);

  return <div ref={container} className="model-editor form-editor" />;
}
