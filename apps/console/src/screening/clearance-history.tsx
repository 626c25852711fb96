import type { Clearance, ClearanceUse } from '@countersign/client';
import { Anchor, Stack } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { Link } from 'react-router';
import { labelOf } from '../format/words.js';
import { Detail, Details } from '../ui/details.js';
import { Empty } from '../ui/empty.js';
import { Panel } from '../ui/panel.js';
import { Moment } from '../ui/time.js';
import { PagedTable } from './paged-table.js';

const reveal = (element: HTMLElement | null) => element?.focus();

export function ClearanceHistory({ clearance }: { clearance: Clearance }) {
  const { id, revokedBy, reason = '' } = clearance;
  return (
    <Stack ref={reveal} tabIndex={-1}>
      <Panel title={`Clearance ${id}`}>
        <Details>
          <Detail label="Cleared in">
            <PaymentLink correlationId={clearance.correlationId} />
          </Detail>
          <Detail label="Approved by">{clearance.approvedBy.join(' and ')}</Detail>
          <Detail label={labelOf(clearance.field)}>{clearance.screenedText}</Detail>
          <Detail label="Revoked by">{revokedBy && `${revokedBy}: ${reason}`}</Detail>
        </Details>
      </Panel>
      <Panel title="Payments that it let pass" flush>
        <PagedTable<ClearanceUse>
          what="the uses"
          filter={id}
          load={(screening, before, limit) => screening.uses(id, { before, limit })}
          keyOf={(use) => use.id}
          columns={[
            { title: 'Payment', cell: ({ correlationId }) => <PaymentLink correlationId={correlationId} /> },
            { title: 'Screened', width: 220, cell: ({ usedAt }) => <Moment at={usedAt} /> },
          ]}
          empty={
            <Empty icon={IconHistory} title="It has not been used">
              Each payment that it spares a review is listed here.
            </Empty>
          }
        />
      </Panel>
    </Stack>
  );
}

function PaymentLink({ correlationId }: { correlationId: string }) {
  return (
    <Anchor component={Link} to={`/payments/${encodeURIComponent(correlationId)}`} inherit>
      {correlationId}
    </Anchor>
  );
}
