import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { NotesPanel } from '../activity/notes-panel.js';
import { TimelinePanel } from '../activity/timeline-panel.js';
import type { Case } from '../api/shapes.js';
import { DiagramPanel } from '../diagram/diagram-panel.js';
import { Cause } from '../facts/cause.js';
import { FactsPanels } from '../facts/facts-panels.js';
import { readFacts, type Facts } from '../facts/facts.js';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { backToInbox } from '../inbox/last-place.js';
import { NextCase } from '../inbox/next-case.js';
import { useSignedIn } from '../session/signed-in.js';
import { TaskPanel } from '../tasks/task-panel.js';
import { UnsentDrafts } from '../tasks/unsent-drafts.js';
import { Notice } from '../ui/notice.js';
import { Columns, Page } from '../ui/page.js';
import { Stale, UnansweredPage } from '../ui/query-states.js';
import { Moment, TimeLeft } from '../ui/time.js';
import { useCase, useSagaTimeline } from './case-queries.js';
import { EarlierDecisions, OtherCases } from './other-cases.js';
import { outcomeOf } from './outcome.js';
import { Votes } from './votes.js';
import { WorkflowLink } from './workflow-link.js';

/** One review that a saga asked for: a hit, a referral, a return, a release, a repair, or a model of the bank's own. */
export function CasePage() {
  const query = useCase(useParams().id ?? '');
  if (query.data) return <Review review={query.data} warning={<Stale query={query} />} />;
  return <UnansweredPage title="Case" back={backToInbox()} query={query} what="this case" />;
}

function Review({ review, warning }: { review: Case; warning: ReactNode }) {
  const { processInstanceId: instanceId, businessKey, state } = review;
  const facts = readFacts(review.facts);
  const saga = useSagaTimeline(review);
  const entryOf = (wanted: string) => saga.data?.entries.find(({ kind }) => kind === wanted);
  const moves = facts.followUp?.kind ?? (facts.payment && 'payment');
  const outcome = outcomeOf(review, { moves, reasonInWords: entryOf('ended')?.detail });
  const cause = facts.cause ?? review.model;

  const summary = (
    <>
      <Cause cause={cause} />
      <bdi>{businessKey}</bdi>
      <span>
        Opened <Moment at={review.createdAt} />
      </span>
      {state === 'open' && <TimeLeft due={review.tasks[0]?.dueDate ?? review.dueAt} />}
    </>
  );
  const workflow = <WorkflowLink workflowId={saga.data?.workflowId} correlationId={businessKey} />;
  const timeline = (
    <TimelinePanel instanceId={instanceId} votes={review.votes} saga={saga} aside={workflow} />
  );
  return (
    <Page
      title={labelOf(cause)}
      heading={headingOf(facts)}
      summary={summary}
      back={backToInbox()}
      actions={<NextCase quiet={review.tasks.some(({ whyNot }) => !whyNot)} />}
    >
      {warning}
      {outcome && (
        <Notice tone={outcome.tone} title={outcome.title}>
          {outcome.sentences.join(' ')}
        </Notice>
      )}
      {state === 'open' && cause === 'sanctions-hit' && entryOf('cancel') && (
        <Notice tone="blue" title="The sender has asked to cancel">
          The hit still needs a decision. If it is approved, the payment is cancelled instead of settled.
        </Notice>
      )}
      <Columns side={<Work review={review} />} background={timeline}>
        <FactsPanels facts={facts} initiator={review.initiator} correlationId={businessKey} />
        <OtherCases review={review} />
        {facts.payment && <EarlierDecisions review={review} />}
      </Columns>
      <DiagramPanel instance={review} />
    </Page>
  );
}

function headingOf({ payment, followUp }: Facts): ReactNode {
  if (!payment) return undefined;
  const goesBack = followUp?.kind === 'return' || followUp?.to === 'debtor';
  return (
    <>
      {followUp && `${labelOf(followUp.kind)} of `}
      {formatAmount(payment.amount)} to{' '}
      <bdi>{goesBack ? (payment.debtorName ?? payment.debtorAccount) : payment.creditorName}</bdi>
    </>
  );
}

function Work({ review }: { review: Case }) {
  const { processInstanceId, votes, tasks } = review;
  const me = useSignedIn().person.subject;
  const doable = tasks.filter((task) => !task.whyNot);
  const sent = votes.filter((vote) => vote.subject === me).map((vote) => vote.taskId);
  return (
    <>
      {(votes.length > 0 || tasks.length === 0) && <Votes review={review} />}
      {/* Somebody with work to do is not also told about the tasks that are for others. */}
      {(doable.length > 0 ? doable : tasks).map((task) => (
        <TaskPanel key={task.id} task={task} values={review.facts} />
      ))}
      <UnsentDrafts instanceId={processInstanceId} except={[...doable.map(({ id }) => id), ...sent]} />
      <NotesPanel instanceId={processInstanceId} tasks={tasks} />
    </>
  );
}
