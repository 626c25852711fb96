import type { Rule } from '../subject.js';

export const ignoredCondition: Rule = {
  severity: 'warning',
  *check({ nodes }) {
    for (const gateway of nodes.filter(({ type }) => type === 'parallelGateway')) {
      for (const { id } of gateway.outgoing.filter(({ condition }) => condition))
        yield [gateway, `A parallel gateway takes "${id}" whatever its condition. Use an inclusive gateway.`];
    }
  },
};
