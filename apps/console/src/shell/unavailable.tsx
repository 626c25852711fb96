import { Button, Text } from '@mantine/core';
import { Splash } from './splash.js';

export function Unavailable({ error }: { error: unknown }) {
  return (
    <Splash title="The console could not be shown">
      <Text c="dimmed">{error instanceof Error ? error.message : 'The cause is not known.'}</Text>
      <Button size="md" onClick={() => location.reload()}>
        Reload
      </Button>
    </Splash>
  );
}
