import type { RiskRule } from '@countersign/client';
import { Group, NativeSelect, TextInput } from '@mantine/core';
import { useState } from 'react';
import { ACTIONS, KINDS } from './rule-words.js';

const options = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

/** The fields of one rule, for a `Dialog`. `ruleOf` reads them back. */
export function RuleFields({ rule }: { rule: RiskRule | undefined }) {
  const [kind, setKind] = useState<string>(rule?.kind ?? 'payment-limit');
  const given: Partial<Record<string, string | number>> = rule ?? {};
  const field = (name: string) => ({ name, defaultValue: given[name], autoComplete: 'off' });
  const newPayee = kind === 'new-payee';
  return (
    <>
      <TextInput
        label="Name"
        description="Of the rules with one name, only the narrowest applies."
        required
        data-autofocus
        {...field('id')}
      />
      <Group grow>
        <NativeSelect
          label="Kind"
          name="kind"
          data={options(KINDS)}
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value)}
        />
        <NativeSelect label="Action" data={options(ACTIONS)} {...field('action')} />
      </Group>
      <Group grow align="end">
        {kind === 'velocity' ? (
          <TextInput key="count" label="Most payments" type="number" min={1} required {...field('count')} />
        ) : (
          <TextInput
            key="amount"
            label={newPayee ? 'From this amount' : 'Amount'}
            inputMode="decimal"
            required={!newPayee}
            {...field('amount')}
          />
        )}
        {(newPayee || kind === 'velocity') && (
          <TextInput
            label={newPayee ? 'Stays new for (seconds)' : 'Within (seconds)'}
            type="number"
            min={0}
            required={!newPayee}
            {...field('seconds')}
          />
        )}
      </Group>
      <Group grow>
        <TextInput label="Account" placeholder="Every account" {...field('account')} />
        <TextInput label="Currency" placeholder="Every currency" maxLength={3} {...field('currency')} />
      </Group>
    </>
  );
}

/** As it was typed: the service checks it. */
export function ruleOf(fields: FormData): RiskRule {
  const text = (name: string) => (fields.get(name) as string | null)?.trim() || undefined;
  const number = (name: string) => (text(name) === undefined ? undefined : Number(text(name)));
  return {
    id: text('id'),
    kind: text('kind'),
    action: text('action'),
    account: text('account'),
    currency: text('currency')?.toUpperCase(),
    amount: text('amount'),
    count: number('count'),
    seconds: number('seconds'),
  } as RiskRule;
}
