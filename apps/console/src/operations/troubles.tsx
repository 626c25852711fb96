import type { UseQueryResult } from '@tanstack/react-query';
import { DataTable, type Column } from '../ui/data-table.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Quiet } from './operations-frame.js';
import type { useRetry } from './retry.js';

interface Props<Row> {
  title: string;
  query: UseQueryResult;
  rows: Row[] | undefined;
  hasMore: boolean;
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  retry: ReturnType<typeof useRetry<Row>>;
  /** What to say when there are none. */
  none: string;
}

/** A list of things that have gone wrong, each with its cause and a retry. */
export function Troubles<Row>({ title, query, rows, hasMore, columns, keyOf, retry, none }: Props<Row>) {
  return (
    <>
      <Stale query={query} />
      {retry.outcome}
      <Panel title={title} flush>
        {!rows ? (
          <Unanswered query={query} what={`the ${title.toLowerCase()}`} />
        ) : rows.length === 0 ? (
          <Quiet>{none}</Quiet>
        ) : (
          <DataTable label={title} columns={[...columns, ...retry.columns]} rows={rows} keyOf={keyOf} />
        )}
        {hasMore && <Quiet>There are more. They appear as these are dealt with.</Quiet>}
      </Panel>
    </>
  );
}
