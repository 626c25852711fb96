import { path } from '@countersign/client';
import { Table, Text } from '@mantine/core';
import { Link } from 'react-router';
import { valuesOf, type Task } from '../api/shapes.js';
import { Cause } from '../facts/cause.js';
import { asAmount, readFacts } from '../facts/facts.js';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { useSignedIn } from '../session/signed-in.js';
import { nameOf } from '../tasks/task-name.js';
import { TimeLeft } from '../ui/time.js';
import classes from './inbox.module.css';

export function TaskTable({ tasks }: { tasks: Task[] }) {
  return (
    <Table className={classes.table} layout="fixed" verticalSpacing={10} aria-label="Open tasks">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Counterparty</Table.Th>
          <Table.Th w="19%" ta="right">
            Amount
          </Table.Th>
          <Table.Th w="17%">Cause</Table.Th>
          <Table.Th w="18%">Task</Table.Th>
          <Table.Th className={classes.due}>Time left</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {tasks.map((task) => (
          <Row key={task.id} task={task} />
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Row({ task }: { task: Task }) {
  const me = useSignedIn().person.subject;
  const values = valuesOf(task.variables);
  const { payment, cause } = readFacts(values);
  const amount =
    payment?.amount ??
    asAmount(values.amount) ??
    asAmount({ value: values.amount, currency: values.currency });
  return (
    <Table.Tr>
      <Table.Td>
        <Link
          data-row-link
          to={task.review ? path`/cases/${task.processInstanceId}` : path`/tasks/${task.id}`}
        >
          {payment?.creditorName ?? labelOf(task.processDefinitionKey)}
        </Link>
        <Aside>{task.processInstanceBusinessKey}</Aside>
      </Table.Td>
      <Table.Td className={classes.amount}>{amount ? formatAmount(amount) : '–'}</Table.Td>
      <Table.Td>
        <Cause cause={cause ?? task.processDefinitionKey} />
      </Table.Td>
      <Table.Td>
        {nameOf(task)}
        <Aside>{holderOf(task, me)}</Aside>
      </Table.Td>
      <Table.Td>
        <TimeLeft due={task.dueDate} />
      </Table.Td>
    </Table.Tr>
  );
}

function Aside({ children }: { children: string | null }) {
  return (
    <Text size="xs" c="dimmed" truncate>
      {children}
    </Text>
  );
}

function holderOf(task: Task, me: string): string {
  if (task.assignee) return task.assignee === me ? 'Yours' : `With ${task.assignee}`;
  return task.excludedUsers.includes(me) ? 'Needs another person' : 'Not taken';
}
