import type { Account, AccountControl, CountersignClient } from '@countersign/client';
import { Checkbox, Text, TextInput, Textarea } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useClient } from '../api/client.js';
import { Dialog } from '../ui/dialog.js';
import { filledIn } from '../ui/fields.js';
import { returnToTop } from '../ui/page.js';
import { pathOf } from './status.js';

type Values = ReturnType<typeof filledIn>;

/** Something that an operator asks of an account. */
export interface AccountRequest {
  title: string;
  submitLabel: string;
  fields: ReactNode;
  send(client: CountersignClient, values: Values): Promise<Account>;
}

export function AccountDialog({ request, onClose }: { request: AccountRequest; onClose: () => void }) {
  const [call, queries, navigate] = [useClient(), useQueryClient(), useNavigate()];
  const action = useMutation({
    mutationFn: (fields: FormData) => call((client) => request.send(client, filledIn(fields))),
    async onSuccess({ id }) {
      await queries.invalidateQueries({ queryKey: ['accounts'] });
      onClose();
      await navigate(pathOf(id), { replace: request !== opening });
      returnToTop();
    },
  });
  return (
    <Dialog
      title={request.title}
      submitLabel={request.submitLabel}
      action={action}
      onSubmit={action.mutate}
      onClose={onClose}
    >
      {request.fields}
    </Dialog>
  );
}

export const opening: AccountRequest = {
  title: 'Open an account',
  submitLabel: 'Open',
  fields: (
    <>
      <TextInput name="id" label="IBAN or account number" autoComplete="off" required data-autofocus />
      <TextInput name="name" label="Holder" maxLength={140} autoComplete="off" required />
      <TextInput name="currency" label="Currency" placeholder="EUR" maxLength={3} required />
      <TermsFields />
    </>
  ),
  send(client, values) {
    const { id = '', name = '' } = values;
    const currency = values.currency?.toUpperCase() ?? '';
    return client.openAccount({ id, name, currency, ...termsOf(values, currency) });
  },
};

export function changingTerms(account: Account): AccountRequest {
  return {
    title: 'Change the terms',
    submitLabel: 'Save',
    fields: <TermsFields account={account} />,
    send(client, values) {
      // What the person left alone is not sent, or it would undo a change that somebody else has made meanwhile.
      const { debitableBy, overdraftLimit } = termsOf(values, account.currency);
      const change = {
        ...(debitableBy.join('\n') !== account.debitableBy.join('\n') && { debitableBy }),
        ...(overdraftLimit.value !== account.overdraftLimit.value && { overdraftLimit }),
      };
      return Object.keys(change).length > 0
        ? client.updateAccount(account.id, change)
        : Promise.resolve(account);
    },
  };
}

export const CONTROLS = {
  freeze: ['Freeze', 'Payments from and to it are rejected, also those that are in review now.'],
  unfreeze: ['Unfreeze', 'This lifts every ground on which it was frozen.'],
  close: ['Close', 'Only an empty account can be closed. It then takes no payments.'],
  reopen: ['Reopen', 'It takes payments again, on the terms that it had.'],
} as const;

export function controlling({ id }: Account, action: AccountControl['action']): AccountRequest {
  const [verb, effect] = CONTROLS[action];
  return {
    title: `${verb} the account`,
    submitLabel: `${verb} the account`,
    fields: (
      <>
        <Text size="sm">{effect}</Text>
        <TextInput
          name="reason"
          label="Reason"
          description="Only the bank's staff see it"
          maxLength={500}
          autoComplete="off"
          required
          data-autofocus
        />
        {action === 'freeze' && <Checkbox name="allowCredits" label="Let money still come in" />}
      </>
    ),
    send: ({ accounts }, { reason = '', allowCredits }) =>
      accounts.control(id, { action, reason, allowCredits: allowCredits !== undefined }),
  };
}

function TermsFields({ account }: { account?: Account }) {
  return (
    <>
      <TextInput
        name="overdraft"
        label="Overdraft limit"
        placeholder="0"
        inputMode="decimal"
        autoComplete="off"
        defaultValue={account?.overdraftLimit.value}
      />
      <Textarea
        name="payers"
        label="Who may pay from it"
        description="One user or service on each line, as their token names them"
        rows={3}
        defaultValue={account?.debitableBy.join('\n')}
      />
    </>
  );
}

function termsOf({ overdraft = '0', payers = '' }: Values, currency: string) {
  return {
    overdraftLimit: { value: overdraft, currency },
    debitableBy: payers.split('\n').flatMap((line) => line.trim() || []),
  };
}
