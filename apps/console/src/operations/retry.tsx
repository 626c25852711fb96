import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../api/action.js';
import type { Column } from '../ui/data-table.js';
import { formatMoment, formatSpan } from '../format/time.js';
import { Failure, Notice } from '../ui/notice.js';
import { useIsOperator } from './operations-frame.js';

interface Retry<Row> {
  label: string;
  nameOf: (row: Row) => string;
  /** Resolves to what to tell the operator. */
  run: (row: Row) => Promise<string>;
  /** Further buttons. */
  more?: (row: Row) => ReactNode;
}

/** A table's last column, for operators, and what came of the last press. */
export function useRetry<Row>({ label, nameOf, run, more }: Retry<Row>): {
  columns: Column<Row>[];
  outcome: ReactNode;
} {
  const retry = useAction(run);
  const column: Column<Row> = {
    title: 'Action',
    numeric: true,
    width: more ? 190 : 110,
    cell: (row) => (
      <>
        {more?.(row)}
        <Button
          variant="default"
          size="xs"
          aria-label={`${label} ${nameOf(row)}`}
          loading={retry.isPending && nameOf(retry.variables) === nameOf(row)}
          onClick={() => retry.mutate(row)}
        >
          {label}
        </Button>
      </>
    ),
  };
  return {
    columns: useIsOperator() ? [column] : [],
    outcome: retry.data ? <Notice tone="green" title={retry.data} /> : <Failure error={retry.error} />,
  };
}

export function sinceColumn<Row>(title: string, at: (row: Row) => string): Column<Row> {
  return {
    title,
    width: 120,
    cell: (row) => (
      <time dateTime={at(row)} title={formatMoment(at(row))}>
        {formatSpan(Date.now() - Date.parse(at(row)))}
      </time>
    ),
  };
}
