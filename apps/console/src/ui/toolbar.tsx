import { Button, CloseButton, Group, Text, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useRef, useState, type ReactNode } from 'react';
import classes from './ui.module.css';

const TYPING_PAUSE_MS = 250;

/** The search and the filters above a table. */
export function Toolbar({ children }: { children: ReactNode }) {
  return <div className={classes.toolbar}>{children}</div>;
}

interface SearchProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
}

/** Searches once the typing pauses. The key / leads to it. */
export function SearchBox({ label, placeholder = label, value, onChange }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const search = useDebouncedCallback(onChange, TYPING_PAUSE_MS);
  const type = (text: string) => {
    setTyped(text);
    search(text.trim());
  };
  const clear = () => {
    input.current?.focus();
    type('');
  };
  return (
    <TextInput
      ref={input}
      role="searchbox"
      aria-label={label}
      placeholder={placeholder}
      aria-keyshortcuts="/"
      autoComplete="off"
      maxLength={200}
      flex="1 1 240px"
      leftSection={<IconSearch size={16} aria-hidden />}
      rightSection={(typed ?? value) && <CloseButton aria-label="Clear the search" onClick={clear} />}
      value={typed ?? value}
      onChange={(event) => type(event.currentTarget.value)}
      onKeyDown={({ key }) => key === 'Enter' && search.flush()}
      onBlur={() => {
        search.flush();
        setTyped(undefined);
      }}
    />
  );
}

interface PagerProps {
  /** Such as "1–25 of 80". */
  summary: ReactNode;
  hint?: ReactNode;
  /** Left out where there is no such page. */
  onPrevious?: () => void;
  onNext?: () => void;
}

/** The foot of a table. */
export function Pager({ summary, hint, onPrevious, onNext }: PagerProps) {
  return (
    <Group justify="space-between" className={classes.pager}>
      <Text size="xs" c="dimmed">
        {hint}
      </Text>
      <Group gap="xs">
        <Text size="sm" c="dimmed">
          {summary}
        </Text>
        {(onPrevious ?? onNext) && (
          <>
            <Button
              variant="default"
              size="xs"
              aria-keyshortcuts="["
              disabled={!onPrevious}
              onClick={onPrevious}
            >
              Previous
            </Button>
            <Button variant="default" size="xs" aria-keyshortcuts="]" disabled={!onNext} onClick={onNext}>
              Next
            </Button>
          </>
        )}
      </Group>
    </Group>
  );
}
