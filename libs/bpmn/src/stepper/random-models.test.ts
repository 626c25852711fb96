import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { diagram, flows, timer } from '../testing/diagram.js';
import { Instance } from '../testing/instance.js';

/** Nested blocks, each with one way in and one way out, so that how often each leaf runs can be told without an engine. */
const { block } = fc.letrec((tie) => ({
  block: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.record({ kind: fc.constantFrom('user', 'plain', 'asyncBefore', 'asyncAfter', 'timer') }),
    fc.record({ kind: fc.constantFrom('sub', 'twice'), inner: tie('block') }),
    ...['sequence', 'parallel', 'exclusive', 'inclusive'].map((kind) =>
      fc.record({
        kind: fc.constant(kind),
        branches: fc.array(fc.tuple(fc.boolean(), tie('block')), { minLength: 2, maxLength: 3 }),
      }),
    ),
  ),
}));

const LEAVES = {
  user: (id) => `<userTask id="${id}"/>`,
  plain: (id) => `<task id="${id}"/>`,
  asyncBefore: (id) => `<task id="${id}" camunda:asyncBefore="true"/>`,
  asyncAfter: (id) => `<task id="${id}" camunda:asyncAfter="true"/>`,
  timer: (id) =>
    `<intermediateCatchEvent id="${id}">${timer('timeDuration', 'PT1M')}</intermediateCatchEvent>`,
};

/** Draws a block that is entered `times` times, and notes in `expected` how often each leaf must run. */
function draw({ kind, inner, branches }, id, times, expected) {
  if (kind in LEAVES) {
    expected[id] = times;
    return { xml: LEAVES[kind](id), first: id, last: id };
  }
  if (kind === 'sub') {
    const body = draw(inner, `${id}s`, times, expected);
    const xml = `<subProcess id="${id}"><startEvent id="${id}in"/>${flows(`${id}in -> ${body.first}`)}${body.xml}</subProcess>`;
    return { xml, first: id, last: id };
  }
  if (kind === 'twice') {
    const body = draw(inner, `${id}t`, times * 2, expected);
    const count = `<serviceTask id="${id}" flowable:expression="\${execution.getVariable('${id}') + 1}" flowable:resultVariable="${id}"/>`;
    const paths =
      flows(`${id} -> ${body.first}`) +
      flows(`${body.last} -> ${id}again -[${id} % 2 == 1]-> ${id}`) +
      flows(`${id}again -[${id} % 2 == 0]-> ${id}out`);
    return {
      xml: `${count}${body.xml}<exclusiveGateway id="${id}again"/><task id="${id}out"/>${paths}`,
      first: id,
      last: `${id}out`,
    };
  }
  const chosen = branches.findIndex(([holds]) => holds);
  const taken = (holds, index) => ({ exclusive: index === chosen, inclusive: holds })[kind] ?? true;
  const parts = branches.map(([holds, branch], index) =>
    draw(branch, id + index, taken(holds, index) ? times : 0, expected),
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
      const { xml, first, last } = draw(shape, 'n', 1, expected);
      const instance = new Instance(
        diagram('p', xml, '<endEvent id="end"/>', `start -> ${first}`, `${last} -> end`),
      );
      for (let turn = 0; !instance.ended; turn++) {
        const moves = [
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
      expect(['activity-ended', 'task-ended', 'job-removed', 'process-ended'].map(count)).toEqual(
        ['activity-started', 'task-created', 'job-added', 'process-started'].map(count),
      );
      expect(instance.run.state.tokens).toEqual({});
    }),
    { seed: 20270102, numRuns: 300 },
  );
});
