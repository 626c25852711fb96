import type { AccountTerms } from '@countersign/client';
import { Badge } from '@mantine/core';

export const STATUSES = {
  open: { label: 'Open', color: 'green' },
  frozen: { label: 'Frozen', color: 'yellow' },
  closed: { label: 'Closed', color: 'gray' },
};

export function AccountStatusBadge({ status, allowCredits }: AccountTerms) {
  const { label, color } = STATUSES[status];
  return <Badge color={color}>{allowCredits ? 'Frozen for debits' : label}</Badge>;
}

export const BACK_TO_ACCOUNTS = { to: '/accounts', label: 'Back to the accounts' };

export function pathOf(accountId: string): string {
  return `/accounts/${encodeURIComponent(accountId)}`;
}
