import { Button, Group, Text } from '@mantine/core';
import { IconPlayerTrackNext } from '@tabler/icons-react';
import { useNavigate } from 'react-router';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import { labelOf } from '../format/words.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { pathOf, type InboxRow } from './inbox-query.js';
import { lastPlace } from './last-place.js';

/** Claims the most urgent free task and opens it. It keeps to the cause that the inbox is filtered by. */
export function NextCase({ quiet = false, cause = lastCause() }: { quiet?: boolean; cause?: string }) {
  const api = useProcessApi();
  const navigate = useNavigate();
  const { person } = useSignedIn();
  const next = useAction(async () => {
    const answer = await api.post('inbox/next', cause ? { cause } : {});
    const { task } = (await answer.json()) as { task: InboxRow | null };
    if (task) await navigate(pathOf(task));
    return task;
  });
  if (holds(person, Roles.auditors) || person.roles.every((role) => role === Roles.payments)) return null;
  const none = `No ${cause ? `“${labelOf(cause)}”` : 'case'} is free for you.`;
  return (
    <Group gap="xs" wrap="nowrap">
      <Text
        size="xs"
        c={next.error ? 'var(--mantine-color-error)' : 'dimmed'}
        role="status"
        maw={200}
        ta="right"
      >
        {next.error?.message ?? (next.data === null && none)}
      </Text>
      <Button
        variant={quiet ? 'default' : 'filled'}
        aria-keyshortcuts="n"
        leftSection={<IconPlayerTrackNext size={16} aria-hidden />}
        loading={next.isPending}
        onClick={() => next.mutate()}
      >
        Take the next case
      </Button>
    </Group>
  );
}

function lastCause(): string {
  return new URLSearchParams(lastPlace.search()).get('cause') ?? '';
}
