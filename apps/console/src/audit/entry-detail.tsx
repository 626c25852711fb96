import type { AuditEntry } from '@countersign/client';
import { Text } from '@mantine/core';
import classes from './audit.module.css';

/** An entry in a line or two, which opens into all that it says. */
export function EntryDetail({ entry, title, gist }: { entry: AuditEntry; title: string; gist: string }) {
  return (
    <details className={classes.entry}>
      <summary>
        {title}
        <Text component="span" display="block" size="xs" c="dimmed" truncate>
          {gist}
        </Text>
      </summary>
      <pre>{`${JSON.stringify(entry.events, null, 2)}\n\nEntry ${entry.seq}, SHA-256 ${entry.hash}`}</pre>
    </details>
  );
}
