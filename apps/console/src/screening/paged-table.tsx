import type { Screening } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../api/client.js';
import { DataTable, type Column } from '../ui/data-table.js';
import { useKeyset } from '../ui/keyset.js';
import { Stale, Unanswered } from '../ui/query-states.js';

interface Props<Row> {
  /** Such as "the versions". */
  what: string;
  /** All that `load` depends on. Paging starts again when it changes. */
  filter: unknown;
  load: (screening: Screening, last: string | undefined, limit: number) => Promise<{ items: Row[] }>;
  keyOf: (row: Row) => string;
  columns: Column<Row>[];
  empty: ReactNode;
}

/** A listing whose pages each begin after the key of the last row of the one before. */
export function PagedTable<Row>({ what, filter, load, keyOf, columns, empty }: Props<Row>) {
  const call = useClient();
  const { page, pager } = useKeyset(JSON.stringify(filter));
  const query = useQuery({
    queryKey: ['screening', what, filter, page],
    queryFn: () => call(({ screening }) => load(screening, page.after, page.limit + 1)),
  });
  if (!query.data) return <Unanswered query={query} what={what} />;
  const items = query.data.items.slice(0, page.limit);
  const last = items.at(-1);
  if (last === undefined && page.after === undefined) return empty;
  const hasMore = last !== undefined && query.data.items.length > page.limit;
  return (
    <>
      <Stale query={query} />
      <DataTable label={what} columns={columns} rows={items} keyOf={keyOf} />
      {pager({ items, next: hasMore ? keyOf(last) : undefined })}
    </>
  );
}
