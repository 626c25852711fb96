import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useState } from 'react';
import { problemWith } from '../ui/fields.js';
import classes from './payments.module.css';

export interface Filter {
  name: string;
  label: string;
  type?: 'date' | 'decimal';
  options?: { value: string; label: string }[];
  /** Offered while typing. */
  suggestions?: string[];
}

interface Props {
  label: string;
  submitLabel: string;
  filters: Filter[];
  /** What the address says. The fields start from it again whenever it changes. */
  values: Record<string, string>;
  onChange: (values: Record<string, string>) => void;
  /** Of the query that the values led to. */
  error: Error | null;
}

/** Filters that take effect together, since half of an account or an amount matches nothing. */
export function FilterForm({ label, submitLabel, filters, values, onChange, error }: Props) {
  const address = JSON.stringify(values);
  const [draft, setDraft] = useState({ address, values });
  if (draft.address !== address) setDraft({ address, values });
  const apply = (change: (value: string) => string) => {
    const changed = Object.fromEntries(
      Object.entries(draft.values).map(([name, value]) => [name, change(value)]),
    );
    setDraft({ address, values: changed });
    onChange(changed);
  };

  function field({ name, label: fieldLabel, type, options, suggestions }: Filter) {
    const props = {
      label: fieldLabel,
      value: draft.values[name] ?? '',
      error: problemWith(name, error),
      onChange: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
        setDraft({ address, values: { ...draft.values, [name]: value } }),
    };
    if (options) return <NativeSelect key={name} data={options} {...props} />;
    const kind = type === 'decimal' ? { inputMode: type } : { type };
    return (
      <div key={name}>
        <TextInput autoComplete="off" list={suggestions && `${name}-suggestions`} {...kind} {...props} />
        {suggestions && (
          <datalist id={`${name}-suggestions`}>
            {suggestions.map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        )}
      </div>
    );
  }

  return (
    <form
      role="search"
      aria-label={label}
      className={classes.filters}
      onSubmit={(event) => {
        event.preventDefault();
        apply((value) => value.trim());
      }}
    >
      {filters.map(field)}
      <Group gap="xs" wrap="nowrap" className={classes.submit}>
        <Button type="submit">{submitLabel}</Button>
        <Button variant="default" onClick={() => apply(() => '')}>
          Clear
        </Button>
      </Group>
    </form>
  );
}
