import { Button, Skeleton, Stack, VisuallyHidden } from '@mantine/core';
import { IconCloudOff, IconEyeOff } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ComponentProps } from 'react';
import { isRefusal } from '../api/process-api.js';
import { formatMoment } from '../format/time.js';
import { Empty } from './empty.js';
import { Notice } from './notice.js';
import { Page } from './page.js';
import { Panel } from './panel.js';

/** Stands in for an answer that has not come: it is on its way, was refused, or failed. */
export function Unanswered({ query, what }: { query: UseQueryResult; what: string }) {
  if (!query.error) return <Loading what={what} />;
  const refused = isRefusal(query.error);
  const retry = (
    <Button variant="default" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <Empty
        icon={refused ? IconEyeOff : IconCloudOff}
        title={refused ? `You cannot open ${what}` : `Could not load ${what}`}
        action={!refused && retry}
      >
        {query.error.message}
      </Empty>
    </div>
  );
}

/** A whole page in that state. */
export function UnansweredPage({
  query,
  what,
  ...page
}: Omit<ComponentProps<typeof Page>, 'children'> & ComponentProps<typeof Unanswered>) {
  return (
    <Page {...page}>
      <Panel flush>
        <Unanswered query={query} what={what} />
      </Panel>
    </Page>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <Stack role="status" gap="lg" p={20}>
      <VisuallyHidden>Loading {what}</VisuallyHidden>
      {['55%', '85%', '70%'].map((width) => (
        <Skeleton key={width} height={16} width={width} />
      ))}
    </Stack>
  );
}

/** A refresh that fails leaves the last answer, and any open form, in place. This says so. */
export function Stale({ query }: { query: UseQueryResult }) {
  if (!query.isRefetchError) return null;
  return (
    <Notice tone="yellow" title="This page may be out of date">
      {query.error.message} You see it as of {formatMoment(new Date(query.dataUpdatedAt).toISOString())}.
    </Notice>
  );
}
