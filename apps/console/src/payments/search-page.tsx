import { path, type Payment } from '@countersign/client';
import { Anchor, Text } from '@mantine/core';
import { IconSearch, IconSearchOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { useClient } from '../api/client.js';
import { every } from '../api/query-client.js';
import { formatAmount } from '../format/amount.js';
import { useAddressState } from '../ui/address-state.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { isBadRequest } from '../ui/fields.js';
import { useKeyset } from '../ui/keyset.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { FilterForm, type Filter } from './filter-form.js';
import { PaymentsFrame } from './payments-frame.js';
import { STATUSES, Status, statusOptions } from './status.js';

const REFRESH_MS = 10_000;

const FILTERS: Filter[] = [
  { name: 'correlationId', label: 'CorrelationID' },
  { name: 'endToEndId', label: 'End-to-end id' },
  { name: 'account', label: 'Account' },
  { name: 'status', label: 'Status', options: statusOptions(STATUSES) },
  { name: 'currency', label: 'Currency' },
  { name: 'minAmount', label: 'Amount from', type: 'decimal' },
  { name: 'maxAmount', label: 'Amount up to', type: 'decimal' },
  { name: 'from', label: 'Accepted from', type: 'date' },
  { name: 'to', label: 'Accepted up to', type: 'date' },
];
const NO_FILTERS = Object.fromEntries(FILTERS.map(({ name }) => [name, '']));

const COLUMNS: Column<Payment>[] = [
  {
    title: 'Payment',
    cell: ({ correlationId, createdAt }) => (
      <>
        <Text inherit truncate>
          <RowLink to={path`/payments/${correlationId}`}>{correlationId}</RowLink>
        </Text>
        <Aside>
          <Moment at={createdAt} />
        </Aside>
      </>
    ),
  },
  {
    title: 'From',
    optional: true,
    cell: ({ debtorAccount, file }) => (
      <>
        {debtorAccount}
        {file && (
          <Aside>
            <Anchor component={Link} to={path`/files/${file.id}`}>
              Number {file.position} of a file
            </Anchor>
          </Aside>
        )}
      </>
    ),
  },
  {
    title: 'To',
    cell: ({ creditorName, creditorAccount }) => (
      <>
        <Text inherit truncate>
          {creditorName}
        </Text>
        <Aside>{creditorAccount}</Aside>
      </>
    ),
  },
  { title: 'Amount', numeric: true, width: 145, cell: ({ amount }) => formatAmount(amount) },
  {
    title: 'Status',
    width: '17%',
    cell: (payment) => (
      <>
        <Status status={payment.status} />
        <Aside>{footnoteOf(payment)}</Aside>
      </>
    ),
  },
];

export function SearchPage() {
  const call = useClient();
  const [filters, setFilters] = useAddressState(NO_FILTERS);
  const { page, pager } = useKeyset(JSON.stringify(filters));
  const query = useQuery({
    queryKey: ['payments', filters, page],
    queryFn: () => call((client) => client.searchPayments({ ...filters, ...page })),
    refetchInterval: every(REFRESH_MS),
  });
  const { data, error } = query;

  return (
    <PaymentsFrame title="Payments">
      <Stale query={query} />
      <Panel flush>
        <FilterForm
          label="Payments"
          submitLabel="Search"
          filters={FILTERS}
          values={filters}
          onChange={setFilters}
          error={error}
        />
        {isBadRequest(error) ? (
          <Empty icon={IconSearchOff} title="This search cannot be run">
            {error.problems.length > 0 ? 'Correct the marked field.' : error.message}
          </Empty>
        ) : !data ? (
          <Unanswered query={query} what="the payments" />
        ) : data.items.length > 0 ? (
          <>
            <DataTable
              label="Payments"
              columns={COLUMNS}
              rows={data.items}
              keyOf={(row) => row.correlationId}
            />
            {pager(data, 'Newest first')}
          </>
        ) : Object.values(filters).some(Boolean) ? (
          <Empty icon={IconSearchOff} title="No payment matches">
            Ids and accounts must be given in full.
          </Empty>
        ) : (
          <Empty icon={IconSearch} title="No payments yet">
            Each one appears here as soon as it is accepted.
          </Empty>
        )}
      </Panel>
    </PaymentsFrame>
  );
}

function footnoteOf({ reason, overdue, scheduledFor, endedAt, ...payment }: Payment): string | undefined {
  const kind = payment.release ? 'release' : 'return';
  const followUp = payment[kind];
  if (followUp) return `Its ${kind}: ${followUp.status.replace('_', ' ')}`;
  if (overdue) return 'Overdue';
  return !endedAt && scheduledFor && Date.parse(scheduledFor) > Date.now() ? 'Scheduled' : reason;
}
