import { Random } from '../driving/random.js';
import { Rejected, type RestEngine } from '../driving/rest-engine.js';
import type { Scenario } from '../driving/scenario.js';
import { atRandom, eventsFirst, walk, workFirst, type Walk } from '../driving/walk.js';

/** Walks both engines through a scenario with each set of its inputs, in three orders. */
export async function compare(ours: RestEngine, flowable: RestEngine, scenario: Scenario): Promise<Walk[]> {
  const walks: Walk[] = [];
  let deploying = 'Countersign';
  try {
    await ours.withDeployed(scenario.deployments, () => {
      deploying = 'Flowable';
      return flowable.withDeployed(scenario.deployments, async () => {
        for (const inputs of scenario.inputs) {
          for (const strategy of [workFirst, eventsFirst, atRandom(new Random(scenario.name))]) {
            walks.push(await walk([ours, flowable], scenario, inputs, strategy));
            await Promise.all([ours.deleteInstances(), flowable.deleteInstances()]);
          }
        }
      });
    });
  } catch (error) {
    if (!(error instanceof Rejected && error.message.startsWith('POST repository/deployments'))) throw error;
    walks.push({ steps: [], difference: `${deploying} refuses the model: ${error.reason}` });
  }
  return walks;
}
