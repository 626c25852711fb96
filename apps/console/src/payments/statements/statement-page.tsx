import { path, type StatementEntry, type StatementPage as Statement } from '@countersign/client';
import { Button, Group, Text } from '@mantine/core';
import { IconDownload, IconReceipt, IconSearchOff } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../../api/client.js';
import { usePaymentsApi } from '../../api/process-api.js';
import { formatAmount } from '../../format/amount.js';
import { labelOf } from '../../format/words.js';
import { useAddressState } from '../../ui/address-state.js';
import { Aside, DataTable, RowLink, type Column } from '../../ui/data-table.js';
import { Empty } from '../../ui/empty.js';
import { isBadRequest } from '../../ui/fields.js';
import { useKeyset } from '../../ui/keyset.js';
import { Failure } from '../../ui/notice.js';
import { Panel } from '../../ui/panel.js';
import { Stale, Unanswered } from '../../ui/query-states.js';
import { Stat, Tiles } from '../../ui/stats.js';
import { Moment } from '../../ui/time.js';
import { FilterForm, type Filter } from '../filter-form.js';
import { PaymentsFrame } from '../payments-frame.js';
import { useAccountIds } from '../use-account-ids.js';

const COLUMNS: Column<StatementEntry>[] = [
  { title: 'Booked', width: 170, cell: ({ bookedAt }) => <Moment at={bookedAt} /> },
  {
    title: 'Entry',
    cell: (entry) => (
      <>
        <Text inherit truncate>
          <RowLink to={path`/payments/${entry.correlationId}`}>{titleOf(entry)}</RowLink>
        </Text>
        <Aside>{entry.remittance ?? entry.endToEndId}</Aside>
      </>
    ),
  },
  { title: 'Amount', numeric: true, width: 160, cell: ({ amount }) => formatAmount(amount) },
  { title: 'Balance', numeric: true, width: 180, cell: ({ balance }) => formatAmount(balance) },
];

export function StatementPage() {
  const call = useClient();
  const [asked, setAsked] = useAddressState({ account: '', from: '', to: '' });
  const { page, pager } = useKeyset(JSON.stringify(asked));
  const { account, from, to } = asked;
  const query = useQuery({
    queryKey: ['statement', asked, page],
    queryFn: () =>
      call((client) =>
        client.getStatement(account, { from: from || undefined, to: to || undefined, ...page }),
      ),
    enabled: account !== '',
  });
  const { data, error } = query;
  const filters: Filter[] = [
    { name: 'account', label: 'Account', suggestions: useAccountIds() },
    { name: 'from', label: 'From', type: 'date' },
    { name: 'to', label: 'Up to', type: 'date' },
  ];

  return (
    <PaymentsFrame title="Statement">
      <Stale query={query} />
      <Panel flush>
        <FilterForm
          label="Statement"
          submitLabel="Show"
          filters={filters}
          values={asked}
          onChange={setAsked}
          error={error}
        />
        {account === '' ? (
          <Empty icon={IconReceipt} title="Choose an account">
            With no dates, its statement covers this month so far.
          </Empty>
        ) : isBadRequest(error) ? (
          <Empty icon={IconSearchOff} title="There is no such statement">
            {error.message}
          </Empty>
        ) : (
          !data && <Unanswered query={query} what="this statement" />
        )}
      </Panel>
      {data && <Entries statement={data} pager={pager(data, 'Oldest first')} />}
    </PaymentsFrame>
  );
}

function Entries({ statement, pager }: { statement: Statement; pager: ReactNode }) {
  const api = usePaymentsApi();
  const { account, from, to, items } = statement;
  // The file covers the very period on the page, even if that ends now.
  const download = useMutation({
    mutationFn: (format: 'camt.053' | 'csv') =>
      api.download(
        path`accounts/${account.id}/statement`,
        `statement-${account.id}.${format === 'csv' ? 'csv' : 'xml'}`,
        { from, to, format },
      ),
  });
  const downloads = (['csv', 'camt.053'] as const).map((format) => (
    <Button
      key={format}
      variant="default"
      size="xs"
      leftSection={<IconDownload size={14} aria-hidden />}
      loading={download.isPending && download.variables === format}
      onClick={() => download.mutate(format)}
    >
      {format === 'csv' ? 'CSV' : format}
    </Button>
  ));
  return (
    <>
      <Tiles min={240}>
        <Stat
          label="Opening balance"
          value={formatAmount(statement.openingBalance)}
          note={<Moment at={from} />}
        />
        <Stat label="Money in" value={formatAmount(statement.credits)} />
        <Stat label="Money out" value={formatAmount(statement.debits)} />
        <Stat
          label="Closing balance"
          value={formatAmount(statement.closingBalance)}
          note={<Moment at={to} />}
        />
      </Tiles>
      <Failure error={download.error} />
      <Panel title={account.name} aside={<Group gap="xs">{downloads}</Group>} flush>
        {items.length === 0 ? (
          <Empty icon={IconReceipt} title="No entries">
            Nothing was posted to this account in the period.
          </Empty>
        ) : (
          <>
            <DataTable label="Entries" columns={COLUMNS} rows={items} keyOf={({ id }) => id} />
            {pager}
          </>
        )}
      </Panel>
    </>
  );
}

function titleOf({ kind, isReversal, amount, debtor, creditor }: StatementEntry): string {
  const what = kind === 'other' ? 'Entry' : labelOf(kind);
  const isOutgoing = amount.value.startsWith('-') !== isReversal;
  const party = (isOutgoing ? creditor : debtor)?.name;
  const title = kind === 'payment' && party ? `${isOutgoing ? 'To' : 'From'} ${party}` : what;
  return isReversal ? `Reversed: ${title}` : title;
}
