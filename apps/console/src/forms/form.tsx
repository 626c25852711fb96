import '@bpmn-io/form-js-viewer/dist/assets/form-js.css';
import './form.css';
import { Form as Viewer } from '@bpmn-io/form-js-viewer';
import { Button, Group, Text } from '@mantine/core';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { FormSchema, Values } from '../api/shapes.js';
import { Notice } from '../ui/notice.js';
import { onSubmitKey } from '../ui/submit-key.js';
import { PlainTextTemplating } from './plain-text-templating.js';
import { hasSubmitButton } from './schema.js';

interface Props {
  label: string;
  /** `schema` and `values` are read once, so that no refresh disturbs the typing. Change the key for another form. */
  schema: FormSchema;
  values: Values;
  submitLabel: string;
  /** Stands beside the button. */
  note?: string | undefined;
  busy: boolean;
  /** Gets each value as the person changes it. */
  onChange: (changed: Values) => void;
  onSubmit: (values: Values) => void;
}

/** A form-js form. Show it through `LazyForm`. */
export default function Form(props: Props) {
  const container = useRef<HTMLDivElement>(null);
  const viewer = useRef<Viewer>(null);
  const [{ label, schema, values }] = useState(props);
  const [failure, setFailure] = useState<Error>();

  const changed = useEffectEvent(props.onChange);
  const submitted = useEffectEvent(({ data, errors }: { data: Values; errors: object }) => {
    if (Object.keys(errors).length > 0) requestAnimationFrame(() => focusFirstError(container.current));
    else if (!props.busy) props.onSubmit(data);
  });

  useEffect(() => {
    const options = {
      container: container.current,
      properties: { ariaLabel: label, textLinkTarget: '_blank' },
      additionalModules: [{ templating: ['type', PlainTextTemplating] }],
      // Or the last keystrokes would be missing from the draft.
      debounce: false,
    };
    const form = new Viewer(options);
    viewer.current = form;
    form.on('submit', (event: { data: Values; errors: object }) => submitted(event));
    form.on('field.updated', ({ fieldInstance }: { fieldInstance: { valuePath: [string] } }) => {
      const [name] = fieldInstance.valuePath;
      changed({ [name]: form._getState().data[name] as unknown });
    });
    form.importSchema(schema, values).catch(setFailure);
    return () => form.destroy();
  }, [label, schema, values]);

  if (failure) {
    return (
      <Notice tone="red" role="alert" title="This form cannot be shown">
        {failure.message}
      </Notice>
    );
  }
  return (
    <div className="task-form" onKeyDown={onSubmitKey(() => viewer.current?.submit())}>
      <div ref={container} aria-keyshortcuts="d" />
      {!hasSubmitButton(schema) && (
        <Group className="task-form-submit" gap="xs">
          <Button loading={props.busy} onClick={() => viewer.current?.submit()}>
            {props.submitLabel}
          </Button>
          <Text size="xs" c="dimmed">
            {props.note}
          </Text>
        </Group>
      )}
    </div>
  );
}

function focusFirstError(container: HTMLElement | null): void {
  container?.querySelector<HTMLElement>('.fjs-has-errors :is(input, textarea, select)')?.focus();
}
