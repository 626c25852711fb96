import type { RiskRule } from '@countersign/client';
import { Badge, Text } from '@mantine/core';
import { IconGauge } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Aside, DataTable, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { ACTIONS, KINDS, conditionOf } from './rule-words.js';

const TONES = { refuse: 'red', refer: 'yellow', pass: 'gray' };

const COLUMNS: Column<RiskRule>[] = [
  {
    title: 'Rule',
    width: '20%',
    cell: ({ id, kind }) => (
      <>
        <Text size="sm" fw={600} truncate>
          {id}
        </Text>
        <Aside>{KINDS[kind]}</Aside>
      </>
    ),
  },
  {
    title: 'Catches',
    cell: (rule) => (
      <>
        {conditionOf(rule)}
        <Aside>
          From {rule.account ?? 'every account'}, in {rule.currency ?? 'every currency'}
        </Aside>
      </>
    ),
  },
  {
    title: 'Action',
    width: 110,
    cell: ({ action }) => <Badge color={TONES[action]}>{ACTIONS[action]}</Badge>,
  },
];

export function RulesTable({
  rules,
  controls,
}: {
  rules: RiskRule[];
  controls?: (rule: RiskRule) => ReactNode;
}) {
  if (rules.length === 0)
    return (
      <Empty icon={IconGauge} title="No rules">
        Every payment passes.
      </Empty>
    );
  const columns = controls ? [...COLUMNS, { title: 'Change', width: 170, cell: controls }] : COLUMNS;
  return (
    <DataTable
      label="Rules"
      columns={columns}
      rows={rules}
      keyOf={({ id, account, currency }) => JSON.stringify([id, account, currency])}
    />
  );
}
