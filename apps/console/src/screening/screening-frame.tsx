import type { ReactNode } from 'react';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { LinkTabs } from '../ui/link-tabs.js';
import { Page } from '../ui/page.js';

const OF_LISTS = [
  { to: '/screening', label: 'Lists' },
  { to: '/screening/try', label: 'Try a name' },
];
const OF_HITS = [
  { to: '/screening/clearances', label: 'Remembered clearances' },
  { to: '/screening/hits', label: 'Blocked and rejected' },
];

export function ScreeningFrame({ actions, children }: { actions?: ReactNode; children: ReactNode }) {
  const { person } = useSignedIn();
  const seesHits = holds(person, Roles.compliance, Roles.auditors);
  return (
    <Page title="Screening" actions={actions}>
      <LinkTabs label="Screening" tabs={seesHits ? [...OF_LISTS, ...OF_HITS] : OF_LISTS} />
      {children}
    </Page>
  );
}
