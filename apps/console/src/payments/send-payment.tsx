import { path } from '@countersign/client';
import { TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { useClient } from '../api/client.js';
import { Dialog } from '../ui/dialog.js';
import { filledIn } from '../ui/fields.js';
import classes from './payments.module.css';
import { useAccountIds } from './use-account-ids.js';

export function SendPayment({ onClose }: { onClose: () => void }) {
  const call = useClient();
  const navigate = useNavigate();
  const accounts = useAccountIds();
  // One for as long as the form is open, so that sending again after a lost answer pays once.
  const [correlationId] = useState(() => crypto.randomUUID());
  const send = useMutation({
    mutationFn: (fields: FormData) => {
      const {
        debtorAccount = '',
        creditorAccount = '',
        creditorName = '',
        value = '',
        ...rest
      } = filledIn(fields);
      return call(async (client) => {
        const { currency } = await client.getAccount(debtorAccount);
        const amount = { value, currency };
        return client.pay({ correlationId, debtorAccount, creditorAccount, creditorName, amount, ...rest });
      });
    },
    onSuccess: () => navigate(path`/payments/${correlationId}`),
  });

  return (
    <Dialog title="Send a payment" submitLabel="Send" action={send} onSubmit={send.mutate} onClose={onClose}>
      <TextInput
        name="debtorAccount"
        label="From account"
        required
        list="own-accounts"
        autoComplete="off"
        data-autofocus
      />
      <datalist id="own-accounts">
        {accounts.map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      <TextInput name="creditorName" label="Creditor’s name" required />
      <div className={classes.pair}>
        <TextInput name="creditorAccount" label="To account" description="An IBAN, or one of ours" required />
        <TextInput name="creditorAgent" label="Creditor’s bank" description="A BIC, if it is neither" />
      </div>
      <div className={classes.pair}>
        <TextInput
          name="value"
          label="Amount"
          description="In your account’s currency, as 12.50"
          inputMode="decimal"
          required
        />
        <TextInput name="endToEndId" label="End-to-end id" description="Your own reference" />
      </div>
      <TextInput name="remittance" label="Remittance text" />
    </Dialog>
  );
}
