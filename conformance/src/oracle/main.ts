// npm run oracle -- [CORPUS] [--seed N] [--models N] [--only PATTERN]
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { modelsOf } from '../corpus/scenarios.js';
import { Scenario } from '../driving/scenario.js';
import { Workbench } from '../workbench.js';
import { compare } from './compare.js';
import { KNOWN_DIFFERENCES } from './known-differences.js';
import { probeScenarios } from './probes.js';
import { randomScenario } from './random-model.js';

const count = z.coerce.number().int().min(0);
const optionsSchema = z.object({
  seed: count.default(1),
  models: count.default(100),
  only: z.string().optional(),
});

try {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { seed: text, models: text, only: text },
  });
  const { seed, models, only } = optionsSchema.parse(values);
  const scenarios = [
    ...positionals.flatMap(corpusScenarios),
    ...probeScenarios(),
    ...Array.from({ length: models }, (_, n) => randomScenario(seed + n)),
  ].filter(({ name }) => new RegExp(only ?? '').test(name));
  if (scenarios.length === 0) throw new Error('No model was chosen.');

  const totals = { models: scenarios.length, walks: 0, steps: 0, agreeing: 0, explained: 0, unexplained: 0 };
  const stale: string[] = [];
  await Workbench.use(async (bench) => {
    const [ours, flowable] = [await bench.countersign(), await bench.flowable()];
    for (const scenario of scenarios) {
      const { name, model } = scenario;
      const expected = KNOWN_DIFFERENCES.filter((known) => known.scenario.test(name));
      const unseen = new Set(expected);
      for (const { steps, difference, stopped } of await compare(ours, flowable, scenario)) {
        const known = expected.find((each) => each.difference.test(difference ?? ''));
        if (known) unseen.delete(known);
        totals.walks++;
        totals.steps += steps.length;
        totals[difference ? (known ? 'explained' : 'unexplained') : 'agreeing']++;
        if (stopped) console.log(`both stop  ${name}: ${stopped}`);
        if (known) console.log(`known      ${name}: ${known.name}`);
        else if (difference) {
          const path = steps.map((step) => step.replace(/ \{.*/, '')).join(' > ');
          console.log(`DIFFERENT  ${name}, after ${path}\n           ${difference}`);
        }
      }
      stale.push(...[...unseen].map((known) => `${name}: "${known.name}" is listed, but did not show.`));
      if (only && scenarios.length === 1) console.log(model.content);
    }
  });
  console.table(totals);
  for (const line of stale) console.log(`STALE      ${line}`);
  if (totals.unexplained + stale.length > 0) process.exitCode = 1;
} catch (error) {
  console.error(error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message);
  process.exitCode = 1;
}

/** The models that Flowable can run, which leaves out Camunda's. In both engines, Java code becomes an expression. */
function corpusScenarios(corpus: string): Scenario[] {
  return ['flowable-engine', 'approvals']
    .flatMap((set) => modelsOf(corpus, set))
    .filter(({ scenario }) => !/<(camunda|operaton):|\s(camunda|operaton):\w+=/.test(scenario.model.content))
    .map(({ scenario: { name, model, needs, inputs } }) => {
      const content = model.content.replace(
        /\b(?:class|delegateExpression)="[^"]*"|\bexpression="\$\{\w+\.\w+\([^"]*"/g,
        'expression="${true}"',
      );
      return new Scenario(name, { name: model.name, content }, needs, inputs);
    });
}
