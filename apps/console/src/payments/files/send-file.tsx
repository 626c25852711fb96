import { path } from '@countersign/client';
import { Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { useClient } from '../../api/client.js';
import { Dialog } from '../../ui/dialog.js';
import { filledIn } from '../../ui/fields.js';
import classes from '../payments.module.css';

export function SendFile({ onClose }: { onClose: () => void }) {
  const call = useClient();
  const navigate = useNavigate();
  const send = useMutation({
    mutationFn: (fields: FormData) => {
      const file = fields.get('file') as File;
      const { reference } = filledIn(fields);
      return call((client) => client.files.send(file, { name: file.name, reference }));
    },
    onSuccess: ({ id, replayed }) => navigate(path`/files/${id}`, { state: { replayed } }),
  });
  return (
    <Dialog title="Send a file" submitLabel="Send" action={send} onSubmit={send.mutate} onClose={onClose}>
      <Text size="sm">
        ISO 20022 pain.001, or CSV with the columns debtorAccount, creditorAccount, creditorName, amount and
        currency. The same file sent twice pays once.
      </Text>
      <TextInput
        type="file"
        name="file"
        label="File"
        required
        classNames={{ input: classes.file }}
        data-autofocus
      />
      <TextInput
        name="reference"
        label="Reference"
        description="For a CSV file. Under a new reference, the same rows are paid again."
        maxLength={140}
      />
    </Dialog>
  );
}
