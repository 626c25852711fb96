import { ApiError } from '@countersign/client';
import { List, Text, Textarea } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { useClient } from '../../api/client.js';
import { Dialog } from '../../ui/dialog.js';
import { Notice } from '../../ui/notice.js';
import { CATALOGUE, type ModelFile } from '../catalogue.js';

interface Props {
  files: ModelFile[];
  basedOn: string[];
  onDeployed: () => void;
  onClose: () => void;
}

/** The text is sent as UTF-8, whatever its file was saved as. */
const inUtf8 = (text: string) => text.replace(/^(\s*<\?xml[^>]*encoding=)(["'])[^"']*\2/, '$1"UTF-8"');

export function SubmitDialog({ files, basedOn, onDeployed, onClose }: Props) {
  const call = useClient();
  const queries = useQueryClient();
  const navigate = useNavigate();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (note: string) =>
      call((client) =>
        client.deploy(
          files.map(({ name, text }) => ({ name, content: inUtf8(text) })),
          { note, basedOn },
        ),
      ),
    async onSuccess({ id }) {
      await navigate(`/models/changes/${id}`);
      onDeployed();
      void queries.invalidateQueries({ queryKey: [CATALOGUE] });
    },
  });
  const problems = error instanceof ApiError ? error.problems : [];
  return (
    <Dialog
      title="Submit this change"
      submitLabel="Submit it"
      action={{ isPending, error: problems.length > 0 ? null : error }}
      onSubmit={(fields) => mutate(fields.get('note') as string)}
      onClose={onClose}
    >
      <Text size="sm">
        If it answers or starts sagas, or something that does depends on it, it waits for a second person.
        Otherwise it goes live at once.
      </Text>
      <Textarea name="note" label="What changed, and why" required rows={3} maxLength={4000} data-autofocus />
      {problems.length > 0 && (
        <Notice tone="red" role="alert" title="The engine refuses it">
          <List size="sm">
            {problems.map(({ field, message }, index) => (
              <List.Item key={index}>
                {field}: {message}
              </List.Item>
            ))}
          </List>
        </Notice>
      )}
    </Dialog>
  );
}
