import type { LedgerBalance, TrialBalance } from '@countersign/client';
import { TextInput } from '@mantine/core';
import { IconScale } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { formatAmount } from '../format/amount.js';
import { useAddressState } from '../ui/address-state.js';
import { DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { PAGE_SIZE, useKeyset } from '../ui/keyset.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Stat, Tiles } from '../ui/stats.js';
import { Moment } from '../ui/time.js';
import { BACK_TO_ACCOUNTS, pathOf } from './status.js';

const COLUMNS: Column<LedgerBalance>[] = [
  {
    title: 'Account',
    width: '28%',
    cell: ({ accountId }) => <RowLink to={pathOf(accountId)}>{accountId}</RowLink>,
  },
  { title: 'Debits', numeric: true, cell: ({ debits }) => formatAmount(debits) },
  { title: 'Credits', numeric: true, cell: ({ credits }) => formatAmount(credits) },
  { title: 'Balance', numeric: true, cell: ({ balance }) => formatAmount(balance) },
];

export function TrialBalancePage() {
  const call = useClient();
  const [{ asOf }, choose] = useAddressState({ asOf: '' });
  // The totals read the whole journal, so this is not refreshed while it is shown.
  const query = useQuery({
    queryKey: ['trial-balance', asOf],
    queryFn: () =>
      call(({ accounts }) => accounts.trialBalance({ asOf: asOf || undefined, limit: PAGE_SIZE })),
    staleTime: Infinity,
    gcTime: 0,
    refetchInterval: false,
  });
  const first = query.data;
  const day = (
    <TextInput
      type="date"
      label="At the end of"
      min="1970-01-01"
      value={asOf}
      onChange={({ currentTarget }) => choose({ asOf: currentTarget.value })}
    />
  );
  const summary = first && (
    <span>
      From the entries before <Moment at={first.asOf} />
    </span>
  );
  return (
    <Page title="Trial balance" back={BACK_TO_ACCOUNTS} summary={summary} actions={day}>
      <Stale query={query} />
      {!first ? (
        <Unanswered query={query} what="the trial balance" />
      ) : first.items.length === 0 ? (
        <Empty icon={IconScale} title="No entries">
          Nothing had been posted by then.
        </Empty>
      ) : (
        <Balances key={first.asOf} first={first} />
      )}
    </Page>
  );
}

/** Later pages are as of the first one's time, so that they add up to its totals. */
function Balances({ first }: { first: TrialBalance }) {
  const call = useClient();
  const { asOf, totals } = first;
  const { page, pager } = useKeyset(asOf);
  const query = useQuery({
    queryKey: ['trial-balance', asOf, page],
    queryFn: () => (page.after ? call(({ accounts }) => accounts.trialBalance({ ...page, asOf })) : first),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Tiles min={260}>
        {totals.map(({ debits, credits }) => {
          const equal = debits.value === credits.value;
          return (
            <Stat
              key={debits.currency}
              label={`Debits in ${debits.currency}`}
              value={formatAmount(debits)}
              note={equal ? 'Equal to the credits' : `The credits differ: ${formatAmount(credits)}`}
              tone={equal ? undefined : 'red'}
            />
          );
        })}
      </Tiles>
      <Panel flush>
        {query.data ? (
          <>
            <DataTable
              label="Balances"
              columns={COLUMNS}
              rows={query.data.items}
              keyOf={({ accountId, balance }) => accountId + balance.currency}
            />
            {pager(query.data)}
          </>
        ) : (
          <Unanswered query={query} what="the balances" />
        )}
      </Panel>
    </>
  );
}
