import { Button } from '@mantine/core';
import { IconSend, IconUpload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { LinkTabs } from '../ui/link-tabs.js';
import { Page } from '../ui/page.js';
import { SendFile } from './files/send-file.js';
import { SendPayment } from './send-payment.js';

const TABS = [
  { to: '/payments', label: 'Search' },
  { to: '/files', label: 'Files' },
  { to: '/statement', label: 'Statements' },
];

/** What the area's three lists share. */
export function PaymentsFrame({ title, children }: { title: string; children: ReactNode }) {
  const { person } = useSignedIn();
  const [sending, setSending] = useState<'payment' | 'file'>();
  const close = () => setSending(undefined);
  const actions = holds(person, Roles.payments) && (
    <>
      <Button
        variant="default"
        leftSection={<IconUpload size={16} aria-hidden />}
        onClick={() => setSending('file')}
      >
        Send a file
      </Button>
      <Button leftSection={<IconSend size={16} aria-hidden />} onClick={() => setSending('payment')}>
        Send a payment
      </Button>
    </>
  );
  return (
    <Page title={title} heading="Payments" actions={actions}>
      <LinkTabs label="Payments" tabs={TABS} />
      {children}
      {sending === 'payment' && <SendPayment onClose={close} />}
      {sending === 'file' && <SendFile onClose={close} />}
    </Page>
  );
}
