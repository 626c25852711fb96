import { Table, Text, UnstyledButton } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import classes from './data-table.module.css';

export interface Column<Row> {
  title: string;
  /** Shown in place of the title. */
  heading?: ReactNode;
  cell: (row: Row) => ReactNode;
  width?: number | string;
  /** Set to the right, with digits of one width. */
  numeric?: boolean;
  /** Left out on a tablet. */
  optional?: boolean;
  /** Makes the title a button that sorts by this. */
  sort?: string;
}

export interface Sorting {
  by: string;
  descending: boolean;
  onSort: (by: string) => void;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row) => string;
  sorting?: Sorting;
}

/** For a flush panel. With a `RowLink` in a cell, the whole row is that link. */
export function DataTable<Row>({ label, columns, rows, keyOf, sorting }: Props<Row>) {
  const looks = ({ numeric, optional }: Column<Row>) => ({ mod: { numeric, optional } });
  const direction = sorting?.descending ? 'descending' : 'ascending';
  const Arrow = sorting?.descending ? IconArrowDown : IconArrowUp;
  return (
    <Table className={classes.table} layout="fixed" verticalSpacing={10} aria-label={label}>
      <Table.Thead>
        <Table.Tr>
          {columns.map((column) => {
            const { title, width, sort } = column;
            const sorted = sort !== undefined && sorting?.by === sort;
            return (
              <Table.Th key={title} w={width} aria-sort={sorted ? direction : undefined} {...looks(column)}>
                {sort && sorting ? (
                  <UnstyledButton className={classes.sort} onClick={() => sorting.onSort(sort)}>
                    {title}
                    {sorted && <Arrow size={13} aria-hidden />}
                  </UnstyledButton>
                ) : (
                  (column.heading ?? title)
                )}
              </Table.Th>
            );
          })}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr key={keyOf(row)}>
            {columns.map((column) => (
              <Table.Td key={column.title} {...looks(column)}>
                {column.cell(row)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** The arrow keys, and j and k, move from one of these to the next. */
export function RowLink({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Link to={to} className={classes.link} data-row-link>
      {children}
    </Link>
  );
}

/** A cell's second line. */
export function Aside({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed" truncate>
      {children}
    </Text>
  );
}
