import { Badge, Button, Checkbox, Group, Text } from '@mantine/core';
import { useState } from 'react';
import { Cause } from '../facts/cause.js';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { useSignedIn } from '../session/signed-in.js';
import { nameOf } from '../tasks/task-name.js';
import { useNames } from '../team/people.js';
import { Reassign, useMayReassign } from '../team/reassign.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { TimeLeft } from '../ui/time.js';
import { pathOf, type InboxRow } from './inbox-query.js';
import classes from './task-table.module.css';

const titleOf = (task: InboxRow) => task.counterparty ?? labelOf(task.cause);

const COLUMNS: Column<InboxRow>[] = [
  {
    title: 'Counterparty',
    cell: (task) => (
      <>
        <RowLink to={pathOf(task)}>
          <bdi>{titleOf(task)}</bdi>
        </RowLink>
        <Aside>{task.businessKey}</Aside>
      </>
    ),
  },
  {
    title: 'Amount',
    numeric: true,
    sort: 'amount',
    width: 144,
    cell: ({ amount, currency }) => (
      <Text span inherit fw={550}>
        {amount ? formatAmount({ value: amount, currency: currency ?? '' }) : '–'}
      </Text>
    ),
  },
  {
    title: 'Cause',
    width: 132,
    cell: (task) => (
      <>
        <Cause cause={task.cause} />
        <div className={classes.holder}>
          <Standing task={task} />
        </div>
      </>
    ),
  },
  {
    title: 'Task',
    width: '21%',
    optional: true,
    cell: (task) => (
      <>
        {nameOf(task)}
        <Standing task={task} />
      </>
    ),
  },
  { title: 'Time left', sort: 'deadline', width: 164, cell: ({ dueDate }) => <TimeLeft due={dueDate} /> },
];

interface Props {
  tasks: InboxRow[];
  sort: string;
  onSort: (by: string) => void;
}

/** A supervisor can select rows, and give them to somebody. */
export function TaskTable({ tasks, sort, onSort }: Props) {
  const mayReassign = useMayReassign();
  const [ids, setIds] = useState<string[]>([]);
  const selected = tasks.filter(({ id }) => ids.includes(id));
  const tick: Column<InboxRow> = {
    title: 'Select',
    width: 46,
    heading: (
      <Checkbox
        size="xs"
        aria-label="Select all on this page"
        checked={selected.length === tasks.length}
        onChange={({ target }) => setIds(target.checked ? tasks.map(({ id }) => id) : [])}
      />
    ),
    cell: (task) => (
      <Checkbox
        size="xs"
        aria-label={`Select ${task.businessKey ?? titleOf(task)}`}
        aria-keyshortcuts="x"
        checked={ids.includes(task.id)}
        onChange={({ target }) =>
          setIds(target.checked ? [...ids, task.id] : ids.filter((id) => id !== task.id))
        }
      />
    ),
  };
  return (
    <>
      <DataTable
        label="Open tasks"
        columns={mayReassign ? [tick, ...COLUMNS] : COLUMNS}
        rows={tasks}
        keyOf={({ id }) => id}
        sorting={{ by: sort, descending: sort === 'amount', onSort }}
      />
      {selected.length > 0 && (
        <Group className={classes.selection} gap="xs">
          <Text size="sm" fw={550} mr="auto" role="status">
            {selected.length} selected
          </Text>
          <Button variant="default" size="xs" onClick={() => setIds([])}>
            Clear
          </Button>
          <Reassign tasks={selected} variant="filled" onDone={() => setIds([])} />
        </Group>
      )}
    </>
  );
}

function Standing({ task }: { task: InboxRow }) {
  const me = useSignedIn().person.subject;
  const personOf = useNames();
  const free = task.excludedUsers.includes(me) ? 'Needs another person' : 'Not taken';
  const holder = task.assignee === me ? 'Yours' : task.assignee ? `With ${personOf(task.assignee)}` : free;
  return (
    <Group gap="0 6px">
      <Aside>{task.suspended ? 'Suspended' : holder}</Aside>
      {task.question && (
        <Badge color={task.question === 'open' ? 'gray' : 'green'} h={17} px={5}>
          {task.question === 'open' ? 'Asked' : 'Answered'}
        </Badge>
      )}
    </Group>
  );
}
