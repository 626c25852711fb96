import type { Finding, Report, Segment } from '@countersign/lint';
import { Badge, Text, UnstyledButton } from '@mantine/core';
import { Panel } from '../../ui/panel.js';

/** An element, or a transaction by its number. */
export type Pointer = { elementId: string } | { transaction: number };

const TRIGGERS = { start: 'The start at', wait: 'The end of the wait at', job: 'The job at' };

export const transactionsOf = ({ processes }: Report): Segment[] =>
  processes.flatMap(({ segments }) => segments);

export function Findings({ findings, onPoint }: { findings: Finding[]; onPoint: (at: Pointer) => void }) {
  return (
    <Panel title="Findings" flush>
      {findings.length === 0 && <Nothing>The linter finds nothing wrong.</Nothing>}
      {findings.map(({ severity, rule, elementId, line, message }, index) => (
        <UnstyledButton key={index} className="model-row" onClick={() => elementId && onPoint({ elementId })}>
          <Badge color={severity === 'error' ? 'red' : 'yellow'}>
            {severity === 'error' ? 'Error' : 'Warning'}
          </Badge>
          <span>
            {message}
            <Text component="span" display="block" size="xs" c="dimmed">
              {[elementId, `line ${line}`, rule].filter(Boolean).join(' · ')}
            </Text>
          </span>
        </UnstyledButton>
      ))}
    </Panel>
  );
}

interface TransactionsProps {
  report: Report;
  pointer: Pointer | undefined;
  onPoint: (at: Pointer | undefined) => void;
}

export function Transactions({ report, pointer, onPoint }: TransactionsProps) {
  const transactions = transactionsOf(report);
  return (
    <Panel title="Transactions" flush>
      {transactions.length === 0 && <Nothing>They are shown once the engine can run the model.</Nothing>}
      {transactions.map(({ trigger, from, runs, until }, index) => {
        const transaction = index + 1;
        const chosen = !!pointer && 'transaction' in pointer && pointer.transaction === transaction;
        return (
          <UnstyledButton
            key={index}
            className="model-row"
            aria-pressed={chosen}
            onClick={() => onPoint(chosen ? undefined : { transaction })}
          >
            <Badge color="blue">T{transaction}</Badge>
            <span>
              {TRIGGERS[trigger]} {from}
              <Text component="span" display="block" size="xs" c="dimmed">
                {runs.length > 0 ? `Runs ${runs.join(', ')}, and commits` : 'Commits'} at{' '}
                {until.join(', ') || 'the end'}
              </Text>
            </span>
          </UnstyledButton>
        );
      })}
    </Panel>
  );
}

function Nothing({ children }: { children: string }) {
  return (
    <Text size="sm" c="dimmed" p={20}>
      {children}
    </Text>
  );
}
