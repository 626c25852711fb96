import { path } from '@countersign/client';
import { Button } from '@mantine/core';
import { IconExternalLink } from '@tabler/icons-react';
import { useSignedIn } from '../session/signed-in.js';

/** Opens the workflow in Temporal Web or, without its id, a search for the CorrelationID. */
export function WorkflowLink({ workflowId, correlationId }: { workflowId?: string; correlationId: string }) {
  const { temporalWebUrl, temporalNamespace } = useSignedIn().config;
  if (!temporalWebUrl) return null;
  const workflows = temporalWebUrl.replace(/\/$/, '') + path`/namespaces/${temporalNamespace}/workflows`;
  const which = workflowId
    ? path`/${workflowId}`
    : path`?query=${`CorrelationId=${JSON.stringify(correlationId)}`}`;
  return (
    <Button
      component="a"
      href={workflows + which}
      target="_blank"
      rel="noreferrer"
      variant="default"
      size="xs"
      rightSection={<IconExternalLink size={14} aria-hidden />}
    >
      Open in Temporal
    </Button>
  );
}
