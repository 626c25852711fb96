import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { Case } from '../api/shapes.js';
import { DiagramPanel } from '../diagram/diagram-panel.js';
import { Cause } from '../facts/cause.js';
import { FactsPanels } from '../facts/facts-panels.js';
import { readFacts } from '../facts/facts.js';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { useSignedIn } from '../session/signed-in.js';
import { TaskPanel } from '../tasks/task-panel.js';
import { UnsentDrafts } from '../tasks/unsent-drafts.js';
import { Notice } from '../ui/notice.js';
import { BACK_TO_INBOX, Columns, Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Moment, TimeLeft } from '../ui/time.js';
import { useCase, useOtherCases, usePayment } from './case-queries.js';
import { outcomeOf } from './outcome.js';
import { OtherCases, Votes } from './votes.js';
import { WorkflowLink } from './workflow-link.js';

/** One review that a saga asked for: a sanctions hit, a risk referral, a repair, or a model of the bank's own. */
export function CasePage() {
  const query = useCase(useParams().id ?? '');
  if (query.data) return <Review review={query.data} warning={<Stale query={query} />} />;
  return (
    <Page title="Case" back={BACK_TO_INBOX}>
      <Panel flush>
        <Unanswered query={query} what="this case" />
      </Panel>
    </Page>
  );
}

function Review({ review, warning }: { review: Case; warning: ReactNode }) {
  const facts = readFacts(review.facts);
  const isPayment = facts.payment !== undefined;
  const payment = usePayment(review, isPayment);
  const otherCases = useOtherCases(review);
  const outcome = outcomeOf(review, { isPayment, reasonText: payment?.reasonText });
  const cause = facts.cause ?? review.model;
  const revision = [review.state, ...review.tasks.map(({ id }) => id)].join();

  const heading = facts.payment && (
    <>
      {formatAmount(facts.payment.amount)} to <bdi>{facts.payment.creditorName}</bdi>
    </>
  );
  const summary = (
    <>
      <Cause cause={cause} />
      <bdi>{review.businessKey}</bdi>
      <span>
        Opened <Moment at={review.createdAt} />
      </span>
      {review.state === 'open' && <TimeLeft due={review.tasks[0]?.dueDate ?? review.dueAt} />}
    </>
  );
  return (
    <Page
      title={labelOf(cause)}
      heading={heading}
      summary={summary}
      back={BACK_TO_INBOX}
      actions={<WorkflowLink workflowId={payment?.workflowId} correlationId={review.businessKey} />}
    >
      {warning}
      {outcome && (
        <Notice tone={outcome.tone} title={outcome.title}>
          {outcome.sentences.join(' ')}
        </Notice>
      )}
      {review.state === 'open' && facts.cause === 'sanctions-hit' && payment?.cancelRequested && (
        <Notice tone="blue" title="The sender has asked to cancel">
          The hit still needs a decision. If it is approved, the payment is cancelled instead of settled.
        </Notice>
      )}
      <Columns
        side={<Work review={review} />}
        background={<DiagramPanel instance={review} revision={revision} />}
      >
        <FactsPanels facts={facts} initiator={review.initiator} />
        <OtherCases cases={otherCases} />
      </Columns>
    </Page>
  );
}

function Work({ review }: { review: Case }) {
  const me = useSignedIn().person.subject;
  const doable = review.tasks.filter((task) => !task.whyNot);
  const sent = review.votes.filter((vote) => vote.subject === me).map((vote) => vote.taskId);
  return (
    <>
      {(review.votes.length > 0 || review.tasks.length === 0) && <Votes review={review} />}
      {/* Somebody with work to do is not also told about the tasks that are for others. */}
      {(doable.length > 0 ? doable : review.tasks).map((task) => (
        <TaskPanel key={task.id} task={task} values={review.facts} />
      ))}
      <UnsentDrafts instanceId={review.processInstanceId} except={[...doable.map(({ id }) => id), ...sent]} />
    </>
  );
}
