import { ApiError, type RiskRule } from '@countersign/client';
import { TextInput } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useClient } from '../api/client.js';
import { Dialog } from '../ui/dialog.js';
import { returnToTop } from '../ui/page.js';

export interface Change {
  title: string;
  /** The version that the person saw, so that nobody's later change is overwritten. */
  version: number;
  content: ReactNode;
  rulesOf: (fields: FormData) => RiskRule[];
}

/** Asks for the reason, and puts a new version in force. */
export function ChangeDialog({ change, onClose }: { change: Change; onClose: () => void }) {
  const call = useClient();
  const queries = useQueryClient();
  const navigate = useNavigate();
  const save = useMutation({
    mutationFn(fields: FormData) {
      const sent = {
        version: change.version,
        rules: change.rulesOf(fields),
        comment: fields.get('comment') as string,
      };
      return call((client) => client.riskRules.set(sent)).catch(byOwnFields);
    },
    async onSuccess() {
      onClose();
      await navigate('/risk-rules');
      returnToTop();
    },
    onSettled: () => queries.invalidateQueries({ queryKey: ['risk-rules'] }),
  });
  return (
    <Dialog
      title={change.title}
      submitLabel="Put in force"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {change.content}
      <TextInput name="comment" label="Reason" maxLength={500} autoComplete="off" required />
    </Dialog>
  );
}

/** The service names a field by its place in the whole list, which the dialog does not show. */
function byOwnFields(error: unknown): never {
  if (!(error instanceof ApiError)) throw error;
  const problems = error.problems.map(({ field, message }) => ({
    field: field.replace(/^rules\.\d+\./, '').replace(/^id$/, 'name'),
    message,
  }));
  throw new ApiError(error.status, error.message, problems);
}
