import { Badge, Table, Text } from '@mantine/core';
import { structuredPatch } from 'diff';
import { useMemo } from 'react';
import { labelOf } from '../../format/words.js';
import { Aside } from '../../ui/data-table.js';
import classes from './compare.module.css';
import type { Difference } from './differences.js';
import type { Table as DecisionTable } from './tables.js';

const TONES = { added: 'green', removed: 'red', changed: 'yellow' };
const PATIENCE_MS = 1_000;

function How({ how }: Pick<Difference, 'how'>) {
  return (
    <Badge color={TONES[how]} miw="max-content">
      {labelOf(how)}
    </Badge>
  );
}

export function DifferenceList({ name, differences }: { name: string; differences: Difference[] }) {
  return (
    <ul className={classes.differences} aria-label={`Differences in ${name}`}>
      {differences.map(({ how, type, label, properties }, index) => (
        <li key={index}>
          <How how={how} />
          <div>
            <Text size="sm" fw={550}>
              {label}
            </Text>
            <Aside>{type}</Aside>
          </div>
          <dl>
            {properties.map(({ label: property, before, after }, place) => (
              <div key={place}>
                <dt>{property}</dt>
                <dd>
                  {before !== undefined && <del>{before}</del>} {after !== undefined && <ins>{after}</ins>}
                </dd>
              </div>
            ))}
          </dl>
        </li>
      ))}
    </ul>
  );
}

export function RulesTable({ table: { name, hitPolicy, columns, rows } }: { table: DecisionTable }) {
  const numbers = new Map(rows.filter(({ how }) => how !== 'removed').map((row, index) => [row, index + 1]));
  // In a rule that was edited, the cells that differ.
  const isReplaced = (index: number, column: number) => {
    const [old, now] =
      rows[index]?.how === 'added' ? [rows[index - 1], rows[index]] : [rows[index], rows[index + 1]];
    return old?.how === 'removed' && now?.how === 'added' && old.cells[column] !== now.cells[column];
  };
  return (
    <div className={classes.rules} tabIndex={0} role="group" aria-label={`Rules of ${name}`}>
      <Table horizontalSpacing={10} verticalSpacing={10} captionSide="top">
        <Table.Caption>
          {name} · hit policy {hitPolicy.toLowerCase()}
        </Table.Caption>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Rule</Table.Th>
            {columns.map(({ title, role }, index) => (
              <Table.Th key={index}>
                {title}
                <Text size="xs" c="dimmed">
                  {role}
                </Text>
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={index} data-how={row.how}>
              <Table.Td>
                {numbers.get(row)} {row.how && <How how={row.how} />}
              </Table.Td>
              {row.cells.map((cell, column) => (
                <Table.Td key={column}>{isReplaced(index, column) ? <strong>{cell}</strong> : cell}</Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

/** The text itself: the lines that differ, or with no `before` all of it. */
export function SourceLines({
  name,
  before,
  after,
}: {
  name: string;
  before: string | undefined;
  after: string;
}) {
  const lines = useMemo(() => {
    const options = { timeout: PATIENCE_MS, stripTrailingCr: true };
    const patch = before === undefined ? undefined : structuredPatch('', '', before, after, '', '', options);
    return patch?.hunks.flatMap((hunk) => [`@ line ${hunk.newStart}`, ...hunk.lines]);
  }, [before, after]);
  return (
    <pre className={classes.source} tabIndex={0} role="group" aria-label={`Source of ${name}`}>
      {lines?.map((line, index) => (
        <div key={index} data-mark={line[0]}>
          {line}
        </div>
      )) ?? after}
    </pre>
  );
}
