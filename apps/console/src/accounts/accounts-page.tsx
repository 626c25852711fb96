import type { Account, AccountStatus } from '@countersign/client';
import { Button, NativeSelect, TextInput } from '@mantine/core';
import { IconBuildingBank, IconSearch } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { useClient } from '../api/client.js';
import { formatAmount } from '../format/amount.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { useAddressState } from '../ui/address-state.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { filledIn } from '../ui/fields.js';
import { useKeyset } from '../ui/keyset.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Toolbar } from '../ui/toolbar.js';
import { AccountDialog, opening } from './account-dialog.js';
import { AccountStatusBadge, STATUSES, pathOf } from './status.js';

const COLUMNS: Column<Account>[] = [
  {
    title: 'Account',
    cell: ({ id, name }) => (
      <>
        <RowLink to={pathOf(id)}>{name}</RowLink>
        <Aside>{id}</Aside>
      </>
    ),
  },
  { title: 'Status', width: 170, cell: (account) => <AccountStatusBadge {...account} /> },
  { title: 'Booked', numeric: true, optional: true, cell: ({ booked }) => formatAmount(booked) },
  { title: 'Available', numeric: true, cell: ({ available }) => formatAmount(available) },
];

const STATUS_CHOICES = [
  { value: '', label: 'Any status' },
  ...Object.entries(STATUSES).map(([value, { label }]) => ({ value, label })),
];

export function AccountsPage() {
  const { person } = useSignedIn();
  const [call, navigate] = [useClient(), useNavigate()];
  const [{ status }, filter] = useAddressState({ status: '' });
  const [isOpening, setOpening] = useState(false);
  const { page, pager } = useKeyset(status);
  const query = useQuery({
    queryKey: ['accounts', 'list', status, page],
    queryFn: () =>
      call(({ accounts }) => accounts.list({ ...page, status: (status as AccountStatus | '') || undefined })),
    placeholderData: keepPreviousData,
  });

  const actions = (
    <>
      {holds(person, Roles.operators, Roles.auditors) && (
        <Button component={Link} to="/trial-balance" variant="default">
          Trial balance
        </Button>
      )}
      {holds(person, Roles.operators) && <Button onClick={() => setOpening(true)}>Open an account</Button>}
    </>
  );
  return (
    <Page title="Accounts" actions={actions}>
      <Stale query={query} />
      <Panel flush>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            const { id } = filledIn(new FormData(event.currentTarget));
            if (id) void navigate(pathOf(id));
          }}
        >
          <Toolbar>
            <TextInput
              name="id"
              aria-label="Go to an account"
              placeholder="An IBAN or an account number, then Enter"
              autoComplete="off"
              flex="1 1 240px"
              leftSection={<IconSearch size={16} aria-hidden />}
            />
            <NativeSelect
              aria-label="Status"
              data={STATUS_CHOICES}
              value={status}
              onChange={({ currentTarget }) => filter({ status: currentTarget.value })}
            />
          </Toolbar>
        </form>
        {!query.data ? (
          <Unanswered query={query} what="the accounts" />
        ) : query.data.items.length === 0 ? (
          <Empty icon={IconBuildingBank} title="No accounts">
            None that you may see is {status || 'in the books'}.
          </Empty>
        ) : (
          <>
            <DataTable label="Accounts" columns={COLUMNS} rows={query.data.items} keyOf={({ id }) => id} />
            {pager(query.data)}
          </>
        )}
      </Panel>
      {isOpening && <AccountDialog request={opening} onClose={() => setOpening(false)} />}
    </Page>
  );
}
