import type { StoppedHit } from '@countersign/client';
import { Badge, Button, NativeSelect, TextInput } from '@mantine/core';
import { IconBan } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { saveFile } from '../api/process-api.js';
import { formatAmount } from '../format/amount.js';
import { useAddressState } from '../ui/address-state.js';
import { Aside, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Failure } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Moment } from '../ui/time.js';
import { Toolbar } from '../ui/toolbar.js';
import { PagedTable } from './paged-table.js';
import { ScreeningFrame } from './screening-frame.js';

const DECISIONS = [
  { value: '', label: 'Either' },
  { value: 'block', label: 'Blocked' },
  { value: 'reject', label: 'Rejected' },
];

const COLUMNS: Column<StoppedHit>[] = [
  {
    title: 'Payment',
    cell: ({ correlationId, debtorName, creditorName }) => (
      <>
        <RowLink to={`/payments/${encodeURIComponent(correlationId)}`}>{creditorName}</RowLink>
        <Aside>From {debtorName}</Aside>
      </>
    ),
  },
  {
    title: 'Listed',
    optional: true,
    cell: ({ matches }) => [...new Set(matches.map(({ entryName }) => entryName))].join('; '),
  },
  { title: 'Amount', width: 150, numeric: true, cell: ({ amount }) => formatAmount(amount) },
  {
    title: 'Decision',
    width: 120,
    cell: ({ decision }) =>
      decision === 'block' ? <Badge color="red">Blocked</Badge> : <Badge color="gray">Rejected</Badge>,
  },
  {
    title: 'Decided',
    width: 200,
    cell: ({ decidedAt, decidedBy }) => (
      <>
        <Moment at={decidedAt} />
        <Aside>{decidedBy.join(' and ')}</Aside>
      </>
    ),
  },
];

export function HitsPage() {
  const call = useClient();
  const [filter, change] = useAddressState({ from: '', to: '', decision: '' });
  const query = {
    from: filter.from || undefined,
    to: filter.to || undefined,
    decision: (filter.decision || undefined) as StoppedHit['decision'] | undefined,
  };
  const save = useMutation({
    mutationFn: async () =>
      saveFile('hits.csv', await (await call(({ screening }) => screening.exportHits(query))).blob()),
  });
  const field = (name: keyof typeof filter) => ({
    value: filter[name],
    onChange: (event: { currentTarget: { value: string } }) => change({ [name]: event.currentTarget.value }),
  });
  const exportButton = (
    <Button loading={save.isPending} onClick={() => save.mutate()}>
      Export as CSV
    </Button>
  );
  return (
    <ScreeningFrame actions={exportButton}>
      <Failure error={save.error} />
      <Panel flush>
        <Toolbar>
          <TextInput type="date" label="Decided from" {...field('from')} />
          <TextInput type="date" label="Up to" {...field('to')} />
          <NativeSelect label="Decision" data={DECISIONS} {...field('decision')} />
        </Toolbar>
        <PagedTable<StoppedHit>
          what="the hits"
          filter={filter}
          load={(screening, after, limit) => screening.hits({ ...query, after, limit })}
          keyOf={({ correlationId }) => correlationId}
          columns={COLUMNS}
          empty={
            <Empty icon={IconBan} title="Nothing was blocked or rejected">
              A hit is listed here under the day on which it was decided.
            </Empty>
          }
        />
      </Panel>
    </ScreeningFrame>
  );
}
