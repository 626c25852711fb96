import { path, type PaymentFile } from '@countersign/client';
import { Button, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useLocation, useParams } from 'react-router';
import { useClient } from '../../api/client.js';
import { isRefusal, usePaymentsApi } from '../../api/process-api.js';
import { WorkflowLink } from '../../cases/workflow-link.js';
import { formatCount } from '../../format/count.js';
import { labelOf } from '../../format/words.js';
import { Roles, holds } from '../../session/person.js';
import { useSignedIn } from '../../session/signed-in.js';
import { Failure, Notice } from '../../ui/notice.js';
import { Page } from '../../ui/page.js';
import { Panel } from '../../ui/panel.js';
import { Stale, UnansweredPage } from '../../ui/query-states.js';
import { Stat, Tiles } from '../../ui/stats.js';
import { Moment } from '../../ui/time.js';
import { CancelButton } from '../cancel-button.js';
import { Status } from '../status.js';
import { toneOf } from '../tones.js';
import { LINE_STATUSES, Lines } from './lines.js';
import { Progress, nameOf, progressInWords, sumsOf } from './progress.js';

const BACK = { to: '/files', label: 'Back to the files' };
const REFRESH_MS = { processing: 1_000, in_review: 5_000, scheduled: 30_000, completed: 0, refused: 0 };

export function FilePage() {
  const { id = '' } = useParams();
  const call = useClient();
  const api = usePaymentsApi();
  const { person } = useSignedIn();
  const { replayed } = (useLocation().state ?? {}) as { replayed?: true };
  const query = useQuery({
    queryKey: ['file', id],
    queryFn: () => call((client) => client.files.get(id)),
    refetchInterval: ({ state }) => !isRefusal(state.error) && REFRESH_MS[state.data?.status ?? 'in_review'],
  });
  const report = useMutation({
    mutationFn: () => api.download(path`payment-files/${id}/report`, `pain.002-${id}.xml`),
  });
  const file = query.data;
  if (!file) {
    return <UnansweredPage title="Payment file" back={BACK} query={query} what="this file" />;
  }

  const { status, initiator, cancelRequested } = file;
  const isOpen = status !== 'completed' && status !== 'refused';
  const summary = (
    <>
      <Status status={status} />
      <span>
        From {initiator}, <Moment at={file.receivedAt} />
      </span>
      <span>{sumsOf(file).join(' and ')}</span>
    </>
  );
  const actions = (
    <>
      {isOpen && !cancelRequested && (initiator === person.subject || holds(person, Roles.operators)) && (
        <CancelButton what="file" cancel={(client) => client.files.cancel(id)}>
          Whatever has not been booked yet is cancelled. Payments that have settled stay settled.
        </CancelButton>
      )}
      <Button
        variant="default"
        leftSection={<IconDownload size={16} aria-hidden />}
        loading={report.isPending}
        onClick={() => report.mutate()}
      >
        pain.002 report
      </Button>
    </>
  );
  return (
    <Page title="Payment file" heading={nameOf(file)} summary={summary} actions={actions} back={BACK}>
      <Stale query={query} />
      <Failure error={report.error} />
      {replayed && (
        <Notice tone="blue" title="This file had been sent before">
          Nothing was paid again.
        </Notice>
      )}
      <Remarks file={file} isOpen={isOpen} />
      {status !== 'refused' && (
        <>
          <Counts file={file} />
          <Lines file={file} />
        </>
      )}
    </Page>
  );
}

function Remarks({ file, isOpen }: { file: PaymentFile; isOpen: boolean }) {
  const { status, problems, ignoredColumns = [], cancelRequested, scheduledFor } = file;
  return (
    <>
      {status === 'refused' && (
        <Notice tone="red" title="The file was refused, and nothing was paid">
          {problems.map(({ reasonCode, message }, index) => (
            <div key={index}>
              {message} ({reasonCode})
            </div>
          ))}
        </Notice>
      )}
      {ignoredColumns.length > 0 && (
        <Notice tone="yellow" title="Some columns were not used">
          {ignoredColumns.join(', ')}
        </Notice>
      )}
      {isOpen && cancelRequested && <Notice tone="gray" title="A cancel has been asked for" />}
      {isOpen && !cancelRequested && scheduledFor && (
        <Notice tone="blue" title="Some payments wait for their day">
          The next are due on <Moment at={scheduledFor} />, and can be cancelled until then.
        </Notice>
      )}
    </>
  );
}

function Counts({ file }: { file: PaymentFile }) {
  const { person } = useSignedIn();
  const { id, counts, workflowId, checked, transactions, status } = file;
  const link = workflowId && holds(person, Roles.operators, Roles.auditors) && (
    <WorkflowLink workflowId={workflowId} correlationId={id} />
  );
  return (
    <Panel title="Progress" aside={link}>
      <Stack gap={8}>
        <Progress file={file} size="xl" />
        <Text size="sm" c="dimmed" mb={8}>
          {progressInWords(file)}
          {status === 'processing' &&
            checked < transactions &&
            `, ${formatCount(checked)} checked against the accounts`}
        </Text>
        <Tiles min={120}>
          {LINE_STATUSES.filter((each) => each === 'settled' || each === 'rejected' || counts[each] > 0).map(
            (each) => (
              <Stat
                key={each}
                label={labelOf(each)}
                value={formatCount(counts[each])}
                tone={counts[each] > 0 ? toneOf(each) : undefined}
              />
            ),
          )}
        </Tiles>
      </Stack>
    </Panel>
  );
}
