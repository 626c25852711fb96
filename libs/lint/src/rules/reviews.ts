import type { Flow, FlowNode } from '@countersign/bpmn';
import { shortestRun, type RunQuestion } from '../shortest-run.js';
import { named, nodesReachedFrom, withDescendants, type Rule, type Subject } from '../subject.js';

/** How many people the payment saga asks for. */
const SHIPPED = new Map([
  ['sanctions-review', 2],
  ['risk-review', 1],
  ['return-review', 2],
  ['release-review', 2],
  ['saga-repair', 1],
]);

/** These need all of their people to approve, but only one to reject. */
const ONE_REJECTS = ['return-review', 'release-review'];
const ON_REJECTION = /^[$#]\{\s*decision\s*(==|eq)\s*(['"])reject\2\s*\}$/;

const READS_REVIEW = /[$#]\{[^}]*\breview\.(step|initiator|requiredPeople|outcomes|arbiterGroup|dueAt)\b/;

const ANY = () => true;
const NONE = () => false;

interface Review {
  /** Whether a saga counts its votes. Otherwise it is only named like a review, and is never refused. */
  forSaga: boolean;
  people: number;
  votes: FlowNode[];
}

export const reviewSkipsApprover: Rule = {
  severity: 'error',
  *check(subject) {
    const review = reviewOf(subject);
    if (!review?.forSaga) return;
    const isTooFew = (votes?: readonly FlowNode[]) => votes && votes.length < review.people;
    const midway = review.people > 1 ? eventsAfterAVote(subject, review) : new Set();
    const interrupted = fewestVotes(subject, review, ANY);
    const votes = [
      fewestVotes(subject, review, NONE),
      fewestVotes(subject, review, (event) => midway.has(event)),
      // An interruption before the first vote decides nothing, which is safe.
      interrupted?.length ? interrupted : undefined,
    ].find(isTooFew);
    if (!votes) return;
    const needs = review.people === 1 ? 'one vote' : `${review.people} votes`;
    const after = votes.length === 0 ? 'with fewer' : `after ${named(votes)} alone`;
    yield [subject.model.root, `This review needs ${needs}, but can end ${after}.`];
  },
};

export const reviewWithoutDecision: Rule = {
  severity: 'warning',
  *check(subject) {
    const review = reviewOf(subject);
    if (!review || fewestVotes(subject, review, ANY)?.length !== 0) return;
    if (review.forSaga && fewestVotes(subject, review, NONE)?.length === 0) return;
    yield [subject.model.root, 'This review can end before anybody has decided.'];
  },
};

export const reviewByOnePerson: Rule = {
  severity: 'warning',
  *check(subject) {
    const review = reviewOf(subject);
    if (!review) return;
    const own = {
      ...review,
      people: 2,
      votes: review.votes.filter((vote) => subject.model.nodes.get(vote.id) === vote),
    };
    const cast = fewestVotes(subject, own, NONE) ?? [];
    const votes = [...new Set(cast)];
    const assigneeOf = (task: FlowNode) => subject.xmlOf(task)?.attribute('vendor:assignee');
    const assignees = new Set(votes.flatMap((task) => assigneeOf(task) ?? []));
    const isRepeated = votes.length > 1 || (cast.length > 1 && assignees.size === 0);
    if (!isRepeated || assignees.size > 1) return;
    const counts = (node: FlowNode) => needsAnotherPerson(subject, node);
    const question = { counts, enough: 1, fires: NONE, excuses: isOnRejection(subject) };
    if (shortestRun(subject.model.root, question)?.length !== 0) return;
    yield [
      votes.at(-1) ?? subject.model.root,
      `One person can do ${named(votes)}, and pass this review alone. Add countersign:differentFrom.`,
    ];
  },
};

function reviewOf(subject: Subject): Review | undefined {
  const { model, forms, reviews = [] } = subject;
  const forSaga = SHIPPED.has(model.key) || reviews.includes(model.key) || readsReview(subject);
  const votes = (forSaga ? nodesReachedFrom(model, subject) : subject.nodes).filter(
    ({ type, processor }) =>
      type === 'userTask' &&
      (!forSaga || forms?.get(processor.traits?.formKey ?? '')?.fields.includes('decision') !== false),
  );
  if (!forSaga && (votes.length === 0 || !/review|approval/i.test(`${model.key} ${model.name ?? ''}`))) {
    return undefined;
  }
  const implied = votes.some((task) => needsAnotherPerson(subject, task)) ? 2 : 1;
  return { forSaga, votes, people: SHIPPED.get(model.key) ?? implied };
}

/** The events that can go off once somebody has voted: on what follows a vote, and on the scopes around one. */
function eventsAfterAVote(subject: Subject, review: Review): Set<FlowNode> {
  const nodes = nodesReachedFrom(subject.model, subject);
  const counted = new Set(review.votes);
  const calls = nodes.filter((node) => {
    const called = subject.calledBy(node);
    return called && nodesReachedFrom(called, subject).some((inner) => counted.has(inner));
  });
  const votes = [...review.votes, ...calls];
  const after = new Set(votes.flatMap(({ outgoing }) => outgoing.map(({ target }) => target)));
  for (const { outgoing, children, boundaryEvents } of after) {
    for (const next of [...outgoing.map(({ target }) => target), ...children, ...boundaryEvents])
      after.add(next);
  }
  const around = new Set(
    votes.flatMap((vote) => ((vote.loop ?? calls.includes(vote)) ? vote : (vote.scope ?? []))),
  );
  for (const { scope } of around) if (scope) around.add(scope);
  return new Set([
    ...nodes.filter((node) => node.attachedTo && after.has(node)),
    ...[...around].flatMap(({ boundaryEvents, eventStarts }) => [...boundaryEvents, ...eventStarts]),
  ]);
}

function readsReview(subject: Subject): boolean {
  const xml = subject.xmlOf(subject.model.root);
  return (xml ? withDescendants(xml) : []).some((part) =>
    READS_REVIEW.test(
      part.children(() => true).length === 0 && part.text
        ? part.text
        : (part.attribute('vendor:dueDate') ?? ''),
    ),
  );
}

function needsAnotherPerson({ model }: Subject, { processor }: FlowNode): boolean {
  return (processor.traits?.differentFrom ?? []).some((id) => model.nodes.get(id)?.type === 'userTask');
}

function fewestVotes(subject: Subject, { votes, people }: Review, fires: RunQuestion['fires']) {
  const counted = new Set(votes);
  const excuses = isOnRejection(subject);
  return shortestRun(subject.model.root, {
    counts: (node) => counted.has(node),
    enough: people,
    fires,
    excuses,
    calledBy: subject.calledBy,
  });
}

/** Whether a flow is taken only after a rejection, in a review that one person may reject. */
function isOnRejection(subject: Subject): (flow: Flow) => boolean {
  const { key, root } = subject.model;
  const flows = ONE_REJECTS.includes(key) ? (subject.xmlOf(root)?.children('sequenceFlow') ?? []) : [];
  const ids = flows
    .filter((flow) => ON_REJECTION.test(flow.child('conditionExpression')?.text ?? ''))
    .map((flow) => flow.attribute('id'));
  return ({ id, source }) => source.scope === root && source.type === 'exclusiveGateway' && ids.includes(id);
}
