import { Anchor, Group, List } from '@mantine/core';
import { Link, useParams } from 'react-router';
import { useSignedIn } from '../session/signed-in.js';
import { Detail, Details } from '../ui/details.js';
import { Notice, type Tone } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { addressOf, nameOf, titleOf, useChange, type WholeChange } from './catalogue.js';
import { SHIPPED, StateBadge } from './changes-table.js';
import { Comparison } from './compare/comparison.js';
import { Verdicts, whyNotApprove } from './verdicts.js';
import { Waiting } from './waiting.js';

/** One deployment beside what it replaces, for a second person to approve or refuse. */
export function ChangePage() {
  const { person } = useSignedIn();
  const query = useChange(useParams().id);
  const change = query.data;
  if (!change) return <Waiting query={query} what="this change" />;

  const { state, approvedBy, approvedAt, warnings, dependencies } = change;
  const [tone, title, text] = standingOf(change, whyNotApprove(change, person));
  return (
    <Page
      title={`Change to ${titleOf(change)}`}
      back={{ to: '/models/changes', label: 'Back to the changes' }}
      summary={<StateBadge state={state} />}
      actions={<Verdicts change={change} />}
    >
      <Stale query={query} />
      <Notice tone={tone} title={title}>
        {text}
      </Notice>
      <Panel>
        <Details>
          <Detail label="What changed, and why" wide>
            {change.note}
          </Detail>
          <Detail label="Author">{change.deployedBy ?? SHIPPED}</Detail>
          <Detail label="Submitted">
            <Moment at={change.deployedAt} />
          </Detail>
          <Detail label="Approved by">{approvedBy}</Detail>
          <Detail label="Approved">{approvedAt && <Moment at={approvedAt} />}</Detail>
          <Detail label="Holds" wide>
            <Group gap="4px 18px">
              {change.parts.map((part) => (
                <Anchor key={addressOf(part)} component={Link} to={addressOf(part)}>
                  {nameOf(part)}
                  {part.version && `, version ${part.version}`}
                </Anchor>
              ))}
            </Group>
          </Detail>
        </Details>
      </Panel>
      {dependencies.length > 0 && (state === 'proposed' || state === 'live') && (
        <Notice tone="yellow" title="It depends on what only one person has seen">
          <List size="sm">
            {dependencies.map(({ id, keys, deployedBy }) => (
              <List.Item key={id}>
                <Anchor component={Link} to={`/models/changes/${id}`} underline="always">
                  {keys.join(', ')}
                </Anchor>
                , by {deployedBy}. Approving this change approves that too.
              </List.Item>
            ))}
          </List>
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="yellow" title="The linter warns">
          <List size="sm">
            {warnings.map(({ field, message }, index) => (
              <List.Item key={index}>
                {field}, {message}
              </List.Item>
            ))}
          </List>
        </Notice>
      )}
      <Comparison key={change.id} before={change.before} after={change.files} />
    </Page>
  );
}

function standingOf(change: WholeChange, whyNot: string | undefined): [Tone, string, string] {
  const closer = change.closedBy ?? 'Somebody';
  switch (change.state) {
    case 'proposed':
      return [
        change.overtaken.length > 0 ? 'red' : 'yellow',
        'It is not live yet',
        whyNot ??
          'Once you approve it, new cases follow it. Open cases keep the version that they began with.',
      ];
    case 'live':
      return [
        'green',
        'It is live',
        change.approved
          ? 'New cases follow it. Those that were open keep the version that they began with.'
          : 'Only its author has seen it, so it answers and starts no saga until a second person approves it.',
      ];
    case 'replaced':
      return ['gray', 'A later version has replaced it', 'What began on it still follows it.'];
    case 'refused':
      return ['red', `${closer} refused it`, change.refusal ?? ''];
    case 'withdrawn':
      return ['gray', `${closer} withdrew it`, 'It never ran.'];
    case 'deleted':
      return ['gray', `${closer} deleted it`, 'Its files are kept, since history refers to them.'];
  }
}
