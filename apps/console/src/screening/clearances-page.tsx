import type { Clearance } from '@countersign/client';
import { Badge, Button, NativeSelect } from '@mantine/core';
import { IconBookmark } from '@tabler/icons-react';
import { useState } from 'react';
import { useClient } from '../api/client.js';
import { labelOf } from '../format/words.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { useAddressState } from '../ui/address-state.js';
import { Aside, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Panel } from '../ui/panel.js';
import { ReasonDialog } from '../ui/reason-dialog.js';
import { Moment } from '../ui/time.js';
import { SearchBox, Toolbar } from '../ui/toolbar.js';
import { ClearanceHistory } from './clearance-history.js';
import { PagedTable } from './paged-table.js';
import { ScreeningFrame } from './screening-frame.js';

const STATES = [
  { value: '', label: 'Any state' },
  ...['active', 'expired', 'revoked'].map((value) => ({ value, label: labelOf(value) })),
];

const COLUMNS: Column<Clearance>[] = [
  {
    title: 'Counterparty',
    cell: ({ counterpartyName, counterpartyAccount, customer }) => (
      <>
        <bdi>{counterpartyName}</bdi>
        <Aside>To {counterpartyAccount}</Aside>
        <Aside>From {customer}</Aside>
      </>
    ),
  },
  {
    title: 'Is not',
    optional: true,
    cell: ({ entryName, entryId, source }) => (
      <>
        <bdi>{entryName}</bdi>
        <Aside>
          {entryId} in {source}
        </Aside>
      </>
    ),
  },
  {
    title: 'State',
    width: 170,
    cell: ({ state, expiresAt, revokedAt }) => (
      <>
        <Badge color={state === 'active' ? 'green' : 'gray'}>{labelOf(state)}</Badge>
        <Aside>
          {state === 'active' ? 'Until' : 'Since'} <Moment at={revokedAt ?? expiresAt} />
        </Aside>
      </>
    ),
  },
  { title: 'Uses', width: 60, numeric: true, cell: ({ uses }) => uses },
];

export function ClearancesPage() {
  const { person } = useSignedIn();
  const call = useClient();
  const [filter, change] = useAddressState({ customer: '', state: '' });
  const [shown, setShown] = useState<Clearance>();
  const [revoking, setRevoking] = useState<Clearance>();
  const query = {
    customer: filter.customer || undefined,
    state: (filter.state || undefined) as Clearance['state'] | undefined,
  };
  const actions: Column<Clearance> = {
    title: 'Actions',
    width: 190,
    cell: (clearance) => (
      <>
        <Button variant="default" size="xs" mr="xs" onClick={() => setShown(clearance)}>
          History
        </Button>
        {clearance.state === 'active' && holds(person, Roles.compliance) && (
          <Button variant="default" size="xs" onClick={() => setRevoking(clearance)}>
            Revoke
          </Button>
        )}
      </>
    ),
  };
  return (
    <ScreeningFrame>
      <Panel flush>
        <Toolbar>
          <SearchBox
            label="The customer’s whole account number"
            value={filter.customer}
            onChange={(customer) => change({ customer })}
          />
          <NativeSelect
            aria-label="State"
            data={STATES}
            value={filter.state}
            onChange={(event) => change({ state: event.currentTarget.value })}
          />
        </Toolbar>
        <PagedTable<Clearance>
          what="the clearances"
          filter={filter}
          load={(screening, before, limit) => screening.clearances({ ...query, before, limit })}
          keyOf={({ id }) => id}
          columns={[...COLUMNS, actions]}
          empty={
            <Empty icon={IconBookmark} title="No clearances here">
              A cleared hit is remembered if both officers tick the box when they approve it.
            </Empty>
          }
        />
      </Panel>
      {shown && <ClearanceHistory key={shown.id} clearance={shown} />}
      {revoking && (
        <ReasonDialog
          title="Revoke this clearance"
          submitLabel="Revoke it"
          act={(reason) =>
            call(({ screening }) => screening.revoke(revoking.id, reason)).then(() => setShown(undefined))
          }
          onClose={() => setRevoking(undefined)}
        >
          The next payment from {revoking.customer} to <bdi>{revoking.counterpartyName}</bdi> will go to
          review.
        </ReasonDialog>
      )}
    </ScreeningFrame>
  );
}
