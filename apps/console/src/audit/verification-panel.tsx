import type { AuditBreak } from '@countersign/client';
import { Button, List, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { counted } from '../format/count.js';
import { Failure, Notice } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { SERVICES, SERVICE_NAMES } from './words.js';

const MOST_SHOWN = 20;

export function VerificationPanel() {
  const call = useClient();
  const { data, error, isPending, mutate } = useMutation({
    mutationFn: () =>
      call(({ audit }) =>
        Promise.all(SERVICES.map(async (service) => ({ service, ...(await audit.verify(service)) }))),
      ),
  });
  const verify = (
    <Button size="xs" loading={isPending} onClick={() => mutate()}>
      Verify now
    </Button>
  );
  return (
    <Panel title="Verification" aside={verify}>
      <Stack gap="xs">
        <Failure error={error} />
        {!data && (
          <Text size="sm" c="dimmed">
            Reads every entry and signed checkpoint of both services, and holds the cases and the models
            against them. It finds an edited, removed or reordered entry, and a removed case.
          </Text>
        )}
        {data?.map(({ service, whole, breaks, breakCount, checked }) => (
          <Notice
            key={service}
            tone={whole ? 'green' : 'red'}
            title={`${SERVICE_NAMES[service]}: ${whole ? 'the trail is whole' : counted(breakCount, 'break')}`}
          >
            {counted(checked.entries, 'entry', 'entries')} in {counted(checked.chains, 'chain')}, under{' '}
            {counted(checked.checkpoints, 'checkpoint')}.
            <Breaks breaks={breaks} />
          </Notice>
        ))}
      </Stack>
    </Panel>
  );
}

export function Breaks({ breaks }: { breaks: Pick<AuditBreak, 'subject' | 'detail'>[] }) {
  if (breaks.length === 0) return null;
  return (
    <List size="sm" mt={4}>
      {breaks.slice(0, MOST_SHOWN).map(({ subject, detail }, index) => (
        <List.Item key={index}>
          {subject}: {detail}
        </List.Item>
      ))}
      {breaks.length > MOST_SHOWN && (
        <List.Item>There are more. The command "countersign audit verify" lists them.</List.Item>
      )}
    </List>
  );
}
