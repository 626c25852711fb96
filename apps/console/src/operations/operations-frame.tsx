import { Text } from '@mantine/core';
import { IconEyeOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Empty } from '../ui/empty.js';
import { LinkTabs } from '../ui/link-tabs.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { PauseButton, PausedNotice } from './processing.js';

const TABS = [
  { to: '/operations', label: 'Needs attention' },
  { to: '/operations/activity', label: 'Activity' },
];

export function OperationsFrame({ title, children }: { title: string; children: ReactNode }) {
  const { person } = useSignedIn();
  return (
    <Page title={title} heading="Operations" actions={holds(person, Roles.operators) && <PauseButton />}>
      {holds(person, Roles.operators, Roles.auditors) ? (
        <>
          <LinkTabs label="Operations" tabs={TABS} />
          <PausedNotice />
          {children}
        </>
      ) : (
        <Panel>
          <Empty icon={IconEyeOff} title="You cannot open Operations">
            It is for operators and auditors.
          </Empty>
        </Panel>
      )}
    </Page>
  );
}

/** A panel's content when it has nothing to list. */
export function Quiet({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="dimmed" px={20} py={16}>
      {children}
    </Text>
  );
}

/** An auditor sees everything here, and changes nothing. */
export function useIsOperator(): boolean {
  return holds(useSignedIn().person, Roles.operators);
}
