import { path } from '@countersign/client';
import { Button, Group, Text, TextInput } from '@mantine/core';
import { useNavigate } from 'react-router';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Tiles } from '../ui/stats.js';
import { EntriesPanel } from './entries-panel.js';
import { VerificationPanel } from './verification-panel.js';

export function AuditPage() {
  const navigate = useNavigate();
  return (
    <Page title="Audit">
      <Tiles min={380}>
        <VerificationPanel />
        <Panel title="Export a case">
          <form
            onSubmit={(event) => {
              event.preventDefault();
              const id = new FormData(event.currentTarget).get('id') as string;
              void navigate(path`/audit/cases/${id.trim()}`);
            }}
          >
            <Text size="sm" c="dimmed" mb="sm">
              All that both services hold about it, with its signed entries.
            </Text>
            <Group align="end" gap="xs" wrap="nowrap">
              <TextInput
                name="id"
                label="CorrelationID, or a process's id"
                required
                withAsterisk={false}
                flex={1}
                autoComplete="off"
              />
              <Button type="submit" variant="default">
                Open
              </Button>
            </Group>
          </form>
        </Panel>
      </Tiles>
      <EntriesPanel />
    </Page>
  );
}
