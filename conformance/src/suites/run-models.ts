import { OPERATOR, type RestEngine } from '../driving/rest-engine.js';
import type { Scenario } from '../driving/scenario.js';
import { eventsFirst, walk, workFirst } from '../driving/walk.js';
import { failed, type Result } from './result.js';

/** A model passes if it ends, leaving nothing open, for each set of its inputs: with its events fired and without. */
export async function runToEnd(engine: RestEngine, scenario: Scenario): Promise<Result> {
  const { name, inputs, model } = scenario;
  const hasEvents = /(timer|message|signal)EventDefinition/.test(model.content);
  const strategies = hasEvents ? [workFirst, eventsFirst] : [workFirst];
  try {
    return await engine.withDeployed(scenario.deployments, async () => {
      let total = 0;
      for (const values of inputs) {
        for (const strategy of strategies) {
          const endedBefore = await countEnded(engine);
          const { steps, stopped } = await walk([engine], scenario, values, strategy);
          if (stopped) return failed(name, `After ${steps.at(-1) ?? ''}: ${stopped}`);
          if ((await countEnded(engine)) === endedBefore)
            return failed(name, 'History has no instance that ended.');
          total += steps.length;
        }
      }
      return {
        name,
        passed: true,
        detail: `ended in ${inputs.length * strategies.length} runs, ${total} steps`,
      };
    });
  } catch (error) {
    return failed(name, error);
  }
}

async function countEnded(engine: RestEngine): Promise<number> {
  const route = 'GET history/historic-process-instances?finished=true&size=1';
  return (await engine.call<{ total: number }>(OPERATOR, route)).total;
}
