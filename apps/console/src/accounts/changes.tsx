import type { AccountChange } from '@countersign/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { formatAmount } from '../format/amount.js';
import { Aside, DataTable, type Column } from '../ui/data-table.js';
import { useKeyset } from '../ui/keyset.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';

const DONE: Record<AccountChange['action'], string> = {
  open: 'Opened',
  update: 'Terms changed',
  freeze: 'Frozen',
  unfreeze: 'Unfrozen',
  close: 'Closed',
  reopen: 'Reopened',
};

const COLUMNS: Column<AccountChange>[] = [
  { title: 'When', width: 210, cell: ({ at }) => <Moment at={at} /> },
  {
    title: 'What',
    width: 190,
    cell: ({ action, allowCredits, actor }) => (
      <>
        {DONE[action]}
        {action === 'freeze' && allowCredits && ' for debits'}
        {actor && <Aside>by {actor}</Aside>}
      </>
    ),
  },
  {
    title: 'Reason or terms',
    cell: ({ reason, overdraftLimit, debitableBy }) =>
      reason ?? `Overdraft of ${formatAmount(overdraftLimit)}; ${debitableBy.join(', ') || 'nobody'} may pay`,
  },
];

/** Who changed an account and why, oldest first. */
export function Changes({ id }: { id: string }) {
  const call = useClient();
  const { page, pager } = useKeyset(id);
  const query = useQuery({
    queryKey: ['accounts', 'changes', id, page],
    queryFn: () => call(({ accounts }) => accounts.changes(id, page)),
    placeholderData: keepPreviousData,
  });
  return (
    <Panel title="Changes" flush>
      {query.data ? (
        <>
          <DataTable
            label="Changes"
            columns={COLUMNS}
            rows={query.data.items}
            keyOf={({ at, action }) => at + action}
          />
          {pager(query.data)}
        </>
      ) : (
        <Unanswered query={query} what="the changes" />
      )}
    </Panel>
  );
}
