import { Stack, Text } from '@mantine/core';
import { useIsMutating } from '@tanstack/react-query';
import { useActivity } from '../activity/activity.js';
import { valuesOf } from '../api/shapes.js';
import { Values } from '../facts/values.js';
import { draftsInTab } from '../forms/drafts.js';
import { useSignedIn } from '../session/signed-in.js';
import { Panel } from '../ui/panel.js';

/** What this person had typed into tasks that were closed or taken from under them. */
export function UnsentDrafts({ instanceId, except }: { instanceId: string; except: string[] }) {
  const me = useSignedIn().person.subject;
  const saved = useActivity(instanceId).data?.drafts ?? [];
  const sending = useIsMutating() > 0;
  const drafts = new Map(saved.map(({ taskId, variables }) => [taskId, valuesOf(variables)]));
  for (const [taskId, values] of draftsInTab(me, instanceId))
    drafts.set(taskId, { ...drafts.get(taskId), ...values });
  const typed = [...drafts]
    .flatMap(([taskId, values]) => (except.includes(taskId) ? [] : Object.entries(values)))
    .filter(([, value]) => value !== '' && value !== null);
  if (sending || typed.length === 0) return null;
  return (
    <Panel title="Your unsent draft">
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          The task moved on before you submitted this, so it does not count.
        </Text>
        <Values entries={typed} />
      </Stack>
    </Panel>
  );
}
