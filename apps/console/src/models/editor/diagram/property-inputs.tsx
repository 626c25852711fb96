import {
  Button,
  Checkbox,
  CloseButton,
  Group,
  NativeSelect,
  Stack,
  Text,
  TextInput,
  Textarea,
} from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useState } from 'react';
import type { Edited } from './edited.js';
import type { Pairs, Property } from './properties.js';

const TYPING_PAUSE_MS = 400;
const UNTIL_LEFT_MS = 3_600_000;

export function PropertyInput({ edited, property }: { edited: Edited; property: Property }) {
  const { label, hint, input } = property;
  const value = property.read(edited);
  const write = (next: string) => property.write(edited, next);
  if (input === 'flag') {
    return (
      <Checkbox
        size="xs"
        label={label}
        checked={value === 'true'}
        onChange={({ target }) => write(target.checked ? 'true' : '')}
      />
    );
  }
  if (Array.isArray(input)) {
    const data = [...new Set(['', ...input, value])].map((each) => ({
      value: each,
      label: each || 'Not set',
    }));
    return (
      <NativeSelect
        size="xs"
        label={label}
        description={hint}
        data={data}
        value={value}
        onChange={({ target }) => write(target.value)}
      />
    );
  }
  return (
    <Typed
      label={label}
      description={hint}
      input={input}
      value={value}
      write={write}
      whyNot={(next) => property.whyNot?.(edited, next)}
    />
  );
}

interface TypedProps {
  label?: string;
  'aria-label'?: string;
  placeholder?: string;
  description?: string | undefined;
  input?: Property['input'];
  value: string;
  write: (value: string) => void;
  whyNot?: (value: string) => string | undefined;
}

/** Writes to the model when the typing pauses, so that one undo takes back more than a letter. */
function Typed({ input, value, write, whyNot, ...labels }: TypedProps) {
  const [typed, setTyped] = useState<string>();
  const commit = useDebouncedCallback(
    (next: string) => {
      if (next !== value && !whyNot?.(next)) write(next);
    },
    {
      delay: input === 'name' ? UNTIL_LEFT_MS : TYPING_PAUSE_MS,
      flushOnUnmount: true,
    },
  );
  const props = {
    ...labels,
    size: 'xs',
    value: typed ?? value,
    error: typed !== undefined && whyNot?.(typed),
    spellCheck: input === 'prose',
    onChange({ target }: { target: { value: string } }) {
      setTyped(target.value);
      commit(target.value);
    },
    onBlur() {
      commit.flush();
      setTyped(undefined);
    },
  };
  if (input === 'prose' || input === 'code')
    return <Textarea {...props} rows={3} resize="vertical" classNames={{ input: input }} />;
  return (
    <TextInput {...props} autoComplete="off" onKeyDown={({ key }) => key === 'Enter' && commit.flush()} />
  );
}

export function PairsInput({
  edited,
  pairs: { label, extension, within, parts },
}: {
  edited: Edited;
  pairs: Pairs;
}) {
  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Group justify="space-between">
        <Text size="xs" fw={550}>
          {label}
        </Text>
        <Button
          variant="default"
          size="xs"
          aria-label={`Add to ${label.toLowerCase()}`}
          onClick={() => edited.addExtension(extension, {}, within)}
        >
          Add
        </Button>
      </Group>
      {edited.extensions(extension, within).map((pair, index) => (
        <Group key={index} gap={4} wrap="nowrap">
          {parts.map(([name, title], place) =>
            place > 0 && pair.$children?.length ? (
              <Text key={name} size="xs" c="dimmed" w="100%">
                Edit this as text
              </Text>
            ) : (
              <Typed
                key={name}
                aria-label={`${title} ${index + 1}`}
                placeholder={title}
                value={(pair[name] as string | undefined) ?? ''}
                write={(value) => edited.update(pair, { [name]: value })}
              />
            ),
          )}
          <CloseButton
            aria-label={`Remove ${index + 1}`}
            onClick={() => edited.removeExtension(pair, within)}
          />
        </Group>
      ))}
    </Stack>
  );
}
