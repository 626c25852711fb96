import { IconMapOff } from '@tabler/icons-react';
import { useRouteError, type RouteObject } from 'react-router';
import { CasePage } from '../cases/case-page.js';
import { InboxPage } from '../inbox/inbox-page.js';
import { TaskPage } from '../tasks/task-page.js';
import { Empty } from '../ui/empty.js';
import { BACK_TO_INBOX, Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Shell } from './shell.js';
import { Unavailable } from './unavailable.js';

export const ROUTES: RouteObject[] = [
  {
    Component: Shell,
    ErrorBoundary: () => <Unavailable error={useRouteError()} />,
    children: [
      { index: true, Component: InboxPage },
      { path: 'cases/:id', Component: CasePage },
      { path: 'tasks/:id', Component: TaskPage },
      { path: '*', Component: NotFound },
    ],
  },
];

function NotFound() {
  return (
    <Page title="Page not found" back={BACK_TO_INBOX}>
      <Panel>
        <Empty icon={IconMapOff} title="Nothing is at this address">
          The link may be incomplete.
        </Empty>
      </Panel>
    </Page>
  );
}
