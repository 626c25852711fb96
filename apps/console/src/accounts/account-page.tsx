import type { AccountControl, AccountStatus } from '@countersign/client';
import { Anchor, Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link, useParams } from 'react-router';
import { useClient } from '../api/client.js';
import { formatAmount } from '../format/amount.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Detail, Details } from '../ui/details.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, UnansweredPage } from '../ui/query-states.js';
import { Stat, Tiles } from '../ui/stats.js';
import {
  AccountDialog,
  CONTROLS,
  changingTerms,
  controlling,
  type AccountRequest,
} from './account-dialog.js';
import { Changes } from './changes.js';
import { AccountStatusBadge, BACK_TO_ACCOUNTS } from './status.js';

/** A frozen account can be frozen again, on a further ground. */
const OFFERED: Record<AccountStatus, AccountControl['action'][]> = {
  open: ['freeze', 'close'],
  frozen: ['freeze', 'unfreeze'],
  closed: ['reopen'],
};

export function AccountPage() {
  const { id = '' } = useParams();
  const { person } = useSignedIn();
  const call = useClient();
  const [request, setRequest] = useState<AccountRequest>();
  const query = useQuery({
    queryKey: ['accounts', 'one', id],
    queryFn: () => call((client) => client.getAccount(id)),
  });
  const account = query.data;
  if (!account) {
    return <UnansweredPage title="Account" back={BACK_TO_ACCOUNTS} query={query} what="this account" />;
  }

  const isCustomers = !account.id.startsWith('internal:');
  const mayChange = isCustomers && holds(person, Roles.operators);
  const search = new URLSearchParams({ account: account.id }).toString();
  const summary = (
    <>
      <AccountStatusBadge {...account} />
      <span>{account.id}</span>
      {isCustomers && (
        <Anchor component={Link} to={`/payments?${search}`}>
          Its payments
        </Anchor>
      )}
      <Anchor component={Link} to={`/statement?${search}`}>
        Its statement
      </Anchor>
    </>
  );
  const controls = OFFERED[account.status].map((action) => (
    <Button key={action} variant="default" onClick={() => setRequest(controlling(account, action))}>
      {action === 'freeze' && account.status === 'frozen' ? 'Freeze again' : CONTROLS[action][0]}
    </Button>
  ));
  const changeTerms = (
    <Button variant="default" size="xs" onClick={() => setRequest(changingTerms(account))}>
      Change the terms
    </Button>
  );
  return (
    <Page
      title="Account"
      heading={account.name}
      summary={summary}
      back={BACK_TO_ACCOUNTS}
      actions={mayChange && controls}
    >
      <Stale query={query} />
      <Tiles min={220}>
        <Stat label="Booked" value={formatAmount(account.booked)} />
        <Stat
          label="Reserved"
          value={formatAmount(account.reserved)}
          note="For payments that have not ended"
        />
        <Stat label="Available" value={formatAmount(account.available)} note="With the overdraft" />
      </Tiles>
      <Panel title="Terms" aside={mayChange && changeTerms}>
        <Details>
          <Detail label="Overdraft limit">{formatAmount(account.overdraftLimit)}</Detail>
          <Detail label="Who may pay from it">{account.debitableBy.join(', ') || 'Nobody'}</Detail>
        </Details>
      </Panel>
      {isCustomers && holds(person, Roles.operators, Roles.compliance, Roles.auditors) && (
        <Changes id={account.id} />
      )}
      {request && <AccountDialog request={request} onClose={() => setRequest(undefined)} />}
    </Page>
  );
}
