import { Button, NativeSelect } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { labelOf } from '../format/words.js';
import { useNames } from '../team/people.js';
import { SearchBox, Toolbar } from '../ui/toolbar.js';
import { SORTS, type Choices } from './inbox-query.js';

interface Props {
  choices: Choices;
  causes: string[];
  choose: (changes: Partial<Choices>) => void;
}

export function Filters({ choices: { search, cause, sort, assignee, group }, causes, choose }: Props) {
  const nameOf = useNames();
  const holder = assignee ? `With ${nameOf(assignee)}` : group && `Waiting for ${group}`;
  // The chosen cause stays on offer when its last task has gone.
  const offered = [...new Set(['', ...causes, cause])];
  return (
    <Toolbar>
      <SearchBox
        label="Search the inbox"
        placeholder="Name, account or amount"
        value={search}
        onChange={(text) => choose({ search: text })}
      />
      {holder && (
        <Button
          variant="light"
          aria-label={`${holder}: remove this filter`}
          rightSection={<IconX size={14} aria-hidden />}
          onClick={() => choose({ assignee: '', group: '' })}
        >
          {holder}
        </Button>
      )}
      <NativeSelect
        aria-label="Cause"
        aria-keyshortcuts="f"
        w={170}
        data={offered.map((value) => ({ value, label: labelOf(value) || 'Any cause' }))}
        value={cause}
        onChange={({ target }) => choose({ cause: target.value })}
      />
      <NativeSelect
        aria-label="Order"
        aria-keyshortcuts="s"
        w={170}
        data={SORTS}
        value={sort}
        onChange={({ target }) => choose({ sort: target.value })}
      />
    </Toolbar>
  );
}
