import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  anotherProcess,
  boundary,
  diagram,
  event,
  eventSubProcess,
  flows,
  multiInstance,
  timer,
} from '../testing/diagram.js';
import { Instance } from '../testing/instance.js';

const sub = (id, body, inside = '', tag = 'subProcess', attributes = '') =>
  `<${tag} id="${id}" ${attributes}>${inside}<startEvent id="${id}in"/>${flows(`${id}in -> ${body.first}`)}${body.xml}</${tag}>`;

/** The body, and then an end event that leaves its scope early, past a task that is open beside it. */
const endingIn = (id, { xml, first, last }, definition) => ({
  first: `${id}fork`,
  xml: `${xml}<task id="${id}fork"/><receiveTask id="${id}never"/><endEvent id="${id}end">${definition}</endEvent>
    ${flows(`${id}fork -> ${id}never`)}${flows(`${id}fork -> ${first}`)}${flows(`${last} -> ${id}end`)}`,
});

const caughtOnBoundary = (kind, code, tag) => (id, body) => ({
  xml:
    sub(id, endingIn(id, body, event(kind, code && id)), '', tag) +
    boundary(`${id}catch`, id, event(kind, code && id)),
  last: `${id}catch`,
});

/** Each runs its body once, unless `TIMES` says otherwise. */
const WRAPPERS = {
  sub: (id, body) => ({ xml: sub(id, body) }),
  optional: (id, body) => ({ xml: sub(id, body, '', 'subProcess', 'countersign:optional="true"') }),
  together: (id, body) => ({ xml: sub(id, body, multiInstance(2)) }),
  inTurn: (id, body) => ({ xml: sub(id, body, multiInstance(5, true, 'nrOfCompletedInstances == 2')) }),
  terminate: (id, body) => ({ xml: sub(id, endingIn(id, body, event('terminate'))) }),
  error: caughtOnBoundary('error', true),
  escalation: caughtOnBoundary('escalation', true),
  cancel: caughtOnBoundary('cancel', undefined, 'transaction'),
  handled: (id, body) => ({
    xml: sub(id, endingIn(id, body, event('error', id)), eventSubProcess(`${id}h`, event('error', id), true)),
  }),
};
const TIMES = { together: 2, inTurn: 2 };

/** Nested blocks, each with one way in and one way out, so that how often each leaf runs can be told without an engine. */
const { block } = fc.letrec((tie) => ({
  block: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.record({
      kind: fc.constantFrom(
        'user',
        'plain',
        'asyncBefore',
        'asyncAfter',
        'timer',
        'message',
        'race',
        'link',
        'failing',
      ),
    }),
    fc.record({ kind: fc.constantFrom('twice', 'call', ...Object.keys(WRAPPERS)), inner: tie('block') }),
    ...['sequence', 'parallel', 'exclusive', 'inclusive'].map((kind) =>
      fc.record({
        kind: fc.constant(kind),
        branches: fc.array(fc.tuple(fc.boolean(), tie('block')), { minLength: 2, maxLength: 3 }),
      }),
    ),
  ),
}));

const catching = (id, definition) =>
  `<intermediateCatchEvent id="${id}">${definition}</intermediateCatchEvent>`;

const LEAVES = {
  message: (id) => catching(id, event('message', id)),
  failing: (id) => `<serviceTask id="${id}" countersign:optional="true" flowable:expression="\${unknown}"/>`,
  user: (id) => `<userTask id="${id}"/>`,
  plain: (id) => `<task id="${id}"/>`,
  asyncBefore: (id) => `<task id="${id}" camunda:asyncBefore="true"/>`,
  asyncAfter: (id) => `<task id="${id}" camunda:asyncAfter="true"/>`,
  timer: (id) =>
    `<intermediateCatchEvent id="${id}">${timer('timeDuration', 'PT1M')}</intermediateCatchEvent>`,
};

/** Draws a block that is entered `times` times, and notes in `expected` how often each leaf must run. */
function draw({ kind, inner, branches }, id, times, expected, called) {
  if (kind in LEAVES) {
    expected[id] = times;
    return { xml: LEAVES[kind](id), first: id, last: id };
  }
  if (kind === 'race' || kind === 'link') {
    const xml =
      kind === 'race'
        ? `<eventBasedGateway id="${id}"/>${LEAVES.timer(`${id}a`)}${LEAVES.message(`${id}b`)}<task id="${id}out"/>
           ${flows(`${id} -> ${id}a -> ${id}out`)}${flows(`${id} -> ${id}b -> ${id}out`)}`
        : `<intermediateThrowEvent id="${id}"><linkEventDefinition name="${id}"/></intermediateThrowEvent>
           ${catching(`${id}out`, `<linkEventDefinition name="${id}"/>`)}`;
    expected[`${id}out`] = times;
    return { xml, first: id, last: `${id}out` };
  }
  if (kind in WRAPPERS) {
    const body = draw(inner, `${id}s`, times * (TIMES[kind] ?? 1), expected, called);
    return { first: id, last: id, ...WRAPPERS[kind](id, body) };
  }
  if (kind === 'call') {
    const body = draw(inner, `${id}c`, times, expected, called);
    called.push(anotherProcess(`${id}process`), body.xml, `start -> ${body.first}`);
    return { xml: `<callActivity id="${id}" calledElement="${id}process"/>`, first: id, last: id };
  }
  if (kind === 'twice') {
    const body = draw(inner, `${id}t`, times * 2, expected, called);
    const count = `<serviceTask id="${id}" flowable:expression="\${execution.getVariable('${id}') + 1}" flowable:resultVariable="${id}"/>`;
    const paths =
      flows(`${id} -> ${body.first}`) +
      flows(`${body.last} -> ${id}again -[${id} % 2 == 1]-> ${id}`) +
      flows(`${id}again -[${id} % 2 == 0]-> ${id}out`);
    // The counter is local, since a multi-instance may run the loop twice at once.
    const counter = `<dataObject id="${id}data" name="${id}" itemSubjectRef="xsd:int"/>`;
    const loop = `${count}${body.xml}<exclusiveGateway id="${id}again"/><task id="${id}out"/>${paths}`;
    return {
      xml: sub(`${id}loop`, { xml: loop, first: id }, counter),
      first: `${id}loop`,
      last: `${id}loop`,
    };
  }
  const chosen = branches.findIndex(([holds]) => holds);
  const taken = (holds, index) => ({ exclusive: index === chosen, inclusive: holds })[kind] ?? true;
  const parts = branches.map(([holds, branch], index) =>
    draw(branch, id + index, taken(holds, index) ? times : 0, expected, called),
  );
  let xml = parts.map((part) => part.xml).join('');
  if (kind === 'sequence') {
    xml += parts
      .slice(1)
      .map((part, index) => flows(`${parts[index].last} -> ${part.first}`))
      .join('');
    return { xml, first: parts[0].first, last: parts.at(-1).last };
  }
  const conditional = kind !== 'parallel';
  xml += `<${kind}Gateway id="${id}" ${conditional ? `default="${id}-${id}join"` : ''}/><${kind}Gateway id="${id}join"/>`;
  for (const [index, { first, last }] of parts.entries()) {
    xml +=
      flows(`${id} ${conditional ? `-[${branches[index][0]}]->` : '->'} ${first}`) +
      flows(`${last} -> ${id}join`);
  }
  return { xml: xml + flows(`${id} -> ${id}join`), first: id, last: `${id}join` };
}

test('in any order of work, each activity of a random model runs as often as it should, and nothing is left', () => {
  fc.assert(
    fc.property(block, fc.array(fc.nat(), { minLength: 30, maxLength: 30 }), (shape, picks) => {
      const expected = { end: 1 };
      const called = [];
      const { xml, first, last } = draw(shape, 'n', 1, expected, called);
      const instance = new Instance(
        diagram('p', xml, '<endEvent id="end"/>', `start -> ${first}`, `${last} -> end`, ...called),
      );
      for (let turn = 0; !instance.ended; turn++) {
        const moves = [
          ...instance.run
            .find(({ subscriptions }) => subscriptions?.length > 0)
            .map(
              ({ token }) =>
                () =>
                  instance.send('message', token.subscriptions[0].name),
            ),
          ...instance.tasks.map((id) => () => instance.complete(id)),
          ...instance.jobs.map(
            ({ elementId }) =>
              () =>
                instance.fire(elementId),
          ),
        ];
        expect(moves).not.toEqual([]);
        moves[picks[turn % picks.length] % moves.length]();
      }

      expect(Object.fromEntries(Object.keys(expected).map((id) => [id, instance.visits(id)]))).toEqual(
        expected,
      );
      const count = (type) => instance.changes.filter((change) => change.type === type).length;
      expect(
        ['activity-ended', 'task-ended', 'job-removed', 'unsubscribed', 'process-ended'].map(count),
      ).toEqual(
        ['activity-started', 'task-created', 'job-added', 'subscribed', 'process-started'].map(count),
      );
      expect(instance.run.tokens.all()).toEqual([]);
    }),
    { seed: 20270102, numRuns: 300 },
  );
});
