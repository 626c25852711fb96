import { Button } from '@mantine/core';
import { IconCloudOff, IconMapOff } from '@tabler/icons-react';
import { useRouteError, type RouteObject } from 'react-router';
import { backToInbox } from '../inbox/last-place.js';
import { Empty } from '../ui/empty.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Loading } from '../ui/query-states.js';
import { AREAS } from './areas.js';
import { Shell } from './shell.js';
import { Unavailable } from './unavailable.js';

export const ROUTES: RouteObject[] = [
  {
    Component: Shell,
    ErrorBoundary: () => <Unavailable error={useRouteError()} />,
    children: [
      {
        ErrorBoundary: Failed,
        HydrateFallback: () => <Loading what="the page" />,
        children: [...AREAS.flatMap(({ routes }) => routes), { path: '*', Component: NotFound }],
      },
    ],
  },
];

/** Most often the page's code could not be fetched, because the network is down or the service was upgraded. */
function Failed() {
  const error = useRouteError();
  return (
    <Page title="Something went wrong">
      <Panel>
        <Empty
          icon={IconCloudOff}
          title="This page could not be shown"
          action={<Button onClick={() => location.reload()}>Reload</Button>}
        >
          {error instanceof Error ? error.message : 'The cause is not known.'}
        </Empty>
      </Panel>
    </Page>
  );
}

function NotFound() {
  return (
    <Page title="Page not found" back={backToInbox()}>
      <Panel>
        <Empty icon={IconMapOff} title="Nothing is at this address">
          The link may be incomplete.
        </Empty>
      </Panel>
    </Page>
  );
}
