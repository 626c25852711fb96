import { path, type FollowUpKind, type NewRelease, type Payment } from '@countersign/client';
import { NativeSelect, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { useClient } from '../api/client.js';
import { formatAmount } from '../format/amount.js';
import { Dialog } from '../ui/dialog.js';
import { filledIn } from '../ui/fields.js';
import { useReturnReasons } from './use-return-reasons.js';

interface Props {
  kind: FollowUpKind;
  payment: Payment;
  onClose: () => void;
}

export function AskForFollowUp({ kind, payment, onClose }: Props) {
  const call = useClient();
  const navigate = useNavigate();
  const [correlationId] = useState(() => crypto.randomUUID());
  const ask = useMutation({
    mutationFn: (fields: FormData) => {
      const { note = '', returnReason = '', authority = '', to } = filledIn(fields);
      const request = { correlationId, payment: payment.correlationId, note };
      return call((client) =>
        kind === 'return'
          ? client.returnPayment({ ...request, returnReason })
          : client.releaseFunds({ ...request, authority, to: to as NewRelease['to'] }),
      );
    },
    onSuccess: () => navigate(path`/payments/${correlationId}`),
  });

  const amount = formatAmount(payment.amount);
  return (
    <Dialog
      title={`Ask for a ${kind}`}
      submitLabel="Send for approval"
      action={ask}
      onSubmit={ask.mutate}
      onClose={onClose}
    >
      <Text size="sm">
        {kind === 'return'
          ? `${amount} is reserved where it was paid, and goes back to ${payment.debtorAccount}`
          : `${amount} leaves the blocked-funds account`}{' '}
        once two compliance officers other than you have approved.
      </Text>
      {kind === 'return' ? <ReturnFields /> : <ReleaseFields payment={payment} />}
      <TextInput name="note" label="Note for the approvers" maxLength={500} autoComplete="off" required />
    </Dialog>
  );
}

function ReturnFields() {
  const { data = [], error } = useReturnReasons();
  const reasons = data.map(({ code, text }) => ({ value: code, label: `${code} ${text}` }));
  return (
    <NativeSelect
      name="returnReason"
      label="Reason"
      required
      data={[{ value: '', label: 'Choose one' }, ...reasons]}
      error={error?.message}
      data-autofocus
    />
  );
}

function ReleaseFields({ payment }: { payment: Payment }) {
  return (
    <>
      <Radio.Group name="to" label="Who gets the funds" required>
        <Stack gap={8} mt={6}>
          <Radio value="creditor" label={`The creditor, ${payment.creditorName}`} required />
          <Radio value="debtor" label={`The debtor, ${payment.debtorAccount}`} required />
        </Stack>
      </Radio.Group>
      <TextInput
        name="authority"
        label="Authority"
        description="The licence or the delisting that allows it"
        maxLength={140}
        required
      />
    </>
  );
}
