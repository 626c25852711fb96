import { path, type PaymentFile } from '@countersign/client';
import { Stack, Text } from '@mantine/core';
import { IconFiles } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useClient } from '../../api/client.js';
import { every } from '../../api/query-client.js';
import { Aside, DataTable, RowLink, type Column } from '../../ui/data-table.js';
import { Empty } from '../../ui/empty.js';
import { useKeyset } from '../../ui/keyset.js';
import { Panel } from '../../ui/panel.js';
import { Stale, Unanswered } from '../../ui/query-states.js';
import { Moment } from '../../ui/time.js';
import { PaymentsFrame } from '../payments-frame.js';
import { Status } from '../status.js';
import { Progress, nameOf, progressInWords, sumsOf } from './progress.js';

const REFRESH_MS = 5_000;

const COLUMNS: Column<PaymentFile>[] = [
  {
    title: 'File',
    cell: (file) => (
      <>
        <Text inherit truncate>
          <RowLink to={path`/files/${file.id}`}>{nameOf(file)}</RowLink>
        </Text>
        <Aside>
          <Moment at={file.receivedAt} />
        </Aside>
      </>
    ),
  },
  { title: 'Sent by', optional: true, width: 160, cell: ({ initiator }) => initiator },
  {
    title: 'Progress',
    width: '26%',
    cell: (file) =>
      file.status === 'refused' ? (
        <Aside>Nothing was paid</Aside>
      ) : (
        <Stack gap={4}>
          <Progress file={file} />
          <Aside>{progressInWords(file)}</Aside>
        </Stack>
      ),
  },
  {
    title: 'Sum',
    numeric: true,
    width: 170,
    cell: (file) => sumsOf(file).map((sum) => <div key={sum}>{sum}</div>),
  },
  { title: 'Status', width: 130, cell: ({ status }) => <Status status={status} /> },
];

export function FilesPage() {
  const call = useClient();
  const { page, pager } = useKeyset('files');
  const query = useQuery({
    queryKey: ['files', page],
    queryFn: () => call((client) => client.files.list(page)),
    refetchInterval: every(REFRESH_MS),
  });
  const { data } = query;
  return (
    <PaymentsFrame title="Payment files">
      <Stale query={query} />
      <Panel flush>
        {!data ? (
          <Unanswered query={query} what="the files" />
        ) : data.items.length === 0 ? (
          <Empty icon={IconFiles} title="No files yet">
            A pain.001 or CSV file appears here as soon as it has been read.
          </Empty>
        ) : (
          <>
            <DataTable label="Files" columns={COLUMNS} rows={data.items} keyOf={({ id }) => id} />
            {pager(data, 'Newest first')}
          </>
        )}
      </Panel>
    </PaymentsFrame>
  );
}
