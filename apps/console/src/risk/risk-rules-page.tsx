import type { RiskRule, RiskRules } from '@countersign/client';
import { Button, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useParams } from 'react-router';
import { useClient } from '../api/client.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, UnansweredPage } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { ChangeDialog, type Change } from './change-dialog.js';
import { RuleFields, ruleOf } from './rule-fields.js';
import { conditionOf } from './rule-words.js';
import { RulesTable } from './rules-table.js';
import { Versions } from './versions.js';

/** The rules in force, or an earlier version of them. */
export function RiskRulesPage() {
  const { version } = useParams();
  const mayChange = holds(useSignedIn().person, Roles.operators, Roles.supervisors);
  const inForce = useRules(undefined).data;
  const query = useRules(version === undefined ? undefined : Number(version));
  const [change, setChange] = useState<Change>();
  const shown = query.data;
  if (!shown || !inForce) {
    return <UnansweredPage title="Risk rules" query={query} what="the risk rules" />;
  }

  const isCurrent = shown.version === inForce.version;
  const action = isCurrent ? (
    <Button onClick={() => setChange(editing(shown))}>Add a rule</Button>
  ) : (
    <Button variant="default" onClick={() => setChange(restoring(shown, inForce))}>
      Restore this version
    </Button>
  );
  const controls = (rule: RiskRule) => (
    <Group gap={4} wrap="nowrap">
      <Button
        variant="default"
        size="xs"
        aria-label={`Edit ${rule.id}`}
        onClick={() => setChange(editing(shown, rule))}
      >
        Edit
      </Button>
      <Button
        variant="default"
        size="xs"
        aria-label={`Remove ${rule.id}`}
        onClick={() => setChange(removing(shown, rule))}
      >
        Remove
      </Button>
    </Group>
  );
  return (
    <Page
      title="Risk rules"
      summary={
        <span>
          Version {shown.version}, {isCurrent ? 'in force since' : 'no longer in force, set on'}{' '}
          <Moment at={shown.setAt} />
        </span>
      }
      back={isCurrent ? undefined : { to: '/risk-rules', label: 'Back to the rules in force' }}
      actions={mayChange && action}
    >
      <Stale query={query} />
      <Panel title="Rules" flush>
        <RulesTable rules={shown.rules} controls={mayChange && isCurrent ? controls : undefined} />
      </Panel>
      <Versions />
      {change && <ChangeDialog change={change} onClose={() => setChange(undefined)} />}
    </Page>
  );
}

function useRules(version: number | undefined) {
  const call = useClient();
  return useQuery({
    queryKey: ['risk-rules', version],
    queryFn: () => call((client) => client.riskRules.get(version)),
  });
}

function editing({ version, rules }: RiskRules, rule?: RiskRule): Change {
  return {
    title: rule ? `Edit ${rule.id}` : 'Add a rule',
    version,
    content: <RuleFields rule={rule} />,
    rulesOf: (fields) =>
      rule ? rules.with(rules.indexOf(rule), ruleOf(fields)) : [...rules, ruleOf(fields)],
  };
}

function removing({ version, rules }: RiskRules, rule: RiskRule): Change {
  return {
    title: `Remove ${rule.id}`,
    version,
    content: <Text size="sm">{conditionOf(rule)} will no longer meet this rule.</Text>,
    rulesOf: () => rules.filter((other) => other !== rule),
  };
}

function restoring(earlier: RiskRules, { version }: RiskRules): Change {
  return {
    title: `Restore version ${earlier.version}`,
    version,
    content: <Text size="sm">Its rules take the place of all of version {version}'s.</Text>,
    rulesOf: () => earlier.rules,
  };
}
