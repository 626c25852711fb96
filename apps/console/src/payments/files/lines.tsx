import { path, type FileLine, type LineStatus, type PaymentFile } from '@countersign/client';
import { NativeSelect, Text } from '@mantine/core';
import { IconSearchOff } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useClient } from '../../api/client.js';
import { formatAmount } from '../../format/amount.js';
import { labelOf } from '../../format/words.js';
import { Aside, DataTable, RowLink, type Column } from '../../ui/data-table.js';
import { Empty } from '../../ui/empty.js';
import { useKeyset } from '../../ui/keyset.js';
import { Panel } from '../../ui/panel.js';
import { Unanswered } from '../../ui/query-states.js';
import { STATUSES, Status, statusOptions } from '../status.js';

export const LINE_STATUSES: LineStatus[] = ['scheduled', ...STATUSES];

const COLUMNS: Column<FileLine>[] = [
  {
    title: 'Where',
    width: '24%',
    cell: ({ where, correlationId, endToEndId }) => (
      <>
        {correlationId ? (
          <RowLink to={path`/payments/${correlationId}`}>{labelOf(where)}</RowLink>
        ) : (
          labelOf(where)
        )}
        <Aside>{endToEndId}</Aside>
      </>
    ),
  },
  { title: 'Amount', numeric: true, width: 150, cell: ({ amount }) => amount && formatAmount(amount) },
  { title: 'Status', width: 120, cell: ({ status }) => <Status status={status} /> },
  {
    title: 'Reason',
    cell: ({ reasonCode, message }) => (
      <Text inherit c="dimmed">
        {reasonCode} {message}
      </Text>
    ),
  },
];

/** They are read again whenever the file's counts have changed. */
export function Lines({ file: { id, counts, checked } }: { file: PaymentFile }) {
  const call = useClient();
  const [status, setStatus] = useState<LineStatus | ''>('');
  const { page, pager } = useKeyset<number>(`${id} ${status}`);
  const query = useQuery({
    queryKey: ['file-lines', id, status, page, counts, checked],
    queryFn: () => call((client) => client.files.lines(id, { ...page, status: status || undefined })),
    placeholderData: keepPreviousData,
  });
  const { data } = query;
  const filter = (
    <NativeSelect
      aria-label="Status"
      size="xs"
      data={statusOptions(LINE_STATUSES)}
      value={status}
      onChange={(event) => setStatus(event.currentTarget.value as LineStatus)}
    />
  );
  return (
    <Panel title="Payments" aside={filter} flush>
      {!data ? (
        <Unanswered query={query} what="the file’s payments" />
      ) : data.items.length === 0 && page.after === undefined ? (
        <Empty icon={IconSearchOff} title="No payment matches">
          None of this file’s payments has that status now.
        </Empty>
      ) : (
        <>
          <DataTable
            label="The file’s payments"
            columns={COLUMNS}
            rows={data.items}
            keyOf={({ position }) => String(position)}
          />
          {pager(data, 'In the file’s order')}
        </>
      )}
    </Panel>
  );
}
