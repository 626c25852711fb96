import { path } from '@countersign/client';
import { Button, Checkbox, NativeSelect, Stack, Text, Textarea } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useState } from 'react';
import type { Askable } from '../activity/activity.js';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import { Dialog } from '../ui/dialog.js';

interface Props {
  taskId: string;
  askable: Askable;
}

export function Ask(props: Props) {
  const [opened, { open, close }] = useDisclosure();
  if (!props.askable.sender && props.askable.groups.length === 0) return null;
  return (
    <>
      <Button variant="default" size="xs" aria-keyshortcuts="q" onClick={open}>
        Ask for information
      </Button>
      {opened && <Asking {...props} onClose={close} />}
    </>
  );
}

function Asking({ taskId, askable, onClose }: Props & { onClose: () => void }) {
  const api = useProcessApi();
  const addressees = [
    ...(askable.sender ? [{ value: '', label: 'The sender' }] : []),
    ...askable.groups.map((value) => ({ value, label: `The group ${value}` })),
  ];
  const [group, setGroup] = useState(addressees[0]?.value);
  const ask = useAction((fields: FormData) => {
    const topics = fields.getAll('topic');
    if (!group && topics.length === 0) throw new Error('Choose at least one question.');
    const question = group ? { to: 'group', group, text: fields.get('text') } : { to: 'sender', topics };
    return api.post(path`runtime/tasks/${taskId}/questions`, question);
  }, onClose);
  return (
    <Dialog
      title="Ask for more information"
      submitLabel="Send"
      action={ask}
      onSubmit={ask.mutate}
      onClose={onClose}
    >
      <NativeSelect
        label="Whom to ask"
        data={addressees}
        value={group}
        onChange={({ target }) => setGroup(target.value)}
        data-autofocus
      />
      {group ? (
        <Textarea name="text" label="Question" required rows={4} maxLength={4_000} />
      ) : (
        <Stack gap="xs">
          {Object.entries(askable.topics).map(([topic, words]) => (
            <Checkbox key={topic} name="topic" value={topic} label={words} />
          ))}
        </Stack>
      )}
      <Text size="xs" c="dimmed">
        {!group && 'The sender sees only these fixed words, so nothing can tip them off. '}
        The deadline keeps running, and you can decide without an answer.
      </Text>
    </Dialog>
  );
}
