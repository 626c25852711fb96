import { Stack, Text } from '@mantine/core';
import { useIsMutating } from '@tanstack/react-query';
import { labelOf } from '../format/words.js';
import { useDrafts } from '../forms/drafts.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';

/** What this person had typed into tasks that were closed or taken from under them. */
export function UnsentDrafts({ instanceId, except }: { instanceId: string; except: string[] }) {
  const drafts = useDrafts(instanceId);
  const sending = useIsMutating() > 0;
  const typed = drafts
    .taskIds()
    .filter((id) => !except.includes(id))
    .flatMap((id) => Object.entries(drafts.read(id)))
    .filter((entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== '');
  if (sending || typed.length === 0) return null;
  return (
    <Panel title="Your unsent draft">
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          The task moved on before you submitted this, so it was not recorded.
        </Text>
        <Details>
          {typed.map(([name, value], index) => (
            <Detail key={index} label={labelOf(name)} wide>
              {value}
            </Detail>
          ))}
        </Details>
      </Stack>
    </Panel>
  );
}
