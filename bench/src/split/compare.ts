import { startStack } from '@countersign/local-stack';
import { COUNTERSIGN, Contender, FLOWABLE } from '../engines/contenders.js';
import { share, type Figure } from '../figure.js';
import { closedLoop, openLoop } from '../load.js';
import { tutorialActivities } from '../saga/tutorial-activities.js';
import { openDomains } from '../saga/tutorial.js';
import { AsSaga } from './as-saga.js';
import { DomainServer } from './domains.js';
import { rateFigures, type Curve } from './figures.js';
import { payAtOnce, type Home } from './home.js';
import { HANDLERS, OnEngine } from './on-engine.js';
import { noWaits } from './people.js';
import { CASES_A_SECOND, ramp } from './ramp.js';

/** Both engines' default. The saga takes its turns in this round. */
const USUAL_POOL = 8;
const OTHER_POOLS = [2, 32];
const STEP_S = 6;
const WARM_UP_S = { node: 6, jvm: 45 };
const BATCH = 50;
const BATCHES_WEIGHED = 8;

/** Do payments bloat a BPMN engine and starve its people? Runs them on ours, on Flowable and as a saga. */
export default async function compareSplit(scale = 1): Promise<Figure[]> {
  await using stopping = new AsyncDisposableStack();
  const stack = await startStack({ env: HANDLERS });
  stopping.defer(() => stack.stop());

  const connected = stopping.adopt(await openDomains(stack), async (open) => {
    await open.close();
  });
  async function serveDomains(): Promise<DomainServer> {
    const server = stopping.adopt(new DomainServer(tutorialActivities(connected.domains)), (open) =>
      open.close(),
    );
    await server.listen();
    return server;
  }
  // The saga has its domains in its own process, and only its people's notices go to a server.
  const [forOurs, forFlowable, forSaga] = [await serveDomains(), await serveDomains(), await serveDomains()];
  const saga = stopping.adopt(new AsSaga(stack), (started) => started.close());
  await saga.start(forSaga.port);

  return await Contender.use([COUNTERSIGN, FLOWABLE], (ours, flowable) =>
    measure(saga, new OnEngine(ours, forOurs), new OnEngine(flowable, forFlowable), scale),
  );
}

async function measure(saga: AsSaga, ours: OnEngine, flowable: OnEngine, scale: number): Promise<Figure[]> {
  const engines = [ours, flowable];
  for (const engine of engines) await engine.start(USUAL_POOL);
  await warm(flowable, WARM_UP_S.jvm * scale);
  await warm(saga, WARM_UP_S.node * scale);

  const sagaCurve: Curve = { name: saga.name, steps: [] };
  const curves: Curve[] = [];
  for (const pool of [USUAL_POOL, ...OTHER_POOLS]) {
    console.log(`Pools of ${pool}`);
    if (pool !== USUAL_POOL) for (const engine of engines) await engine.resize(pool);
    for (const engine of engines) await engine.checkPool();
    await warm(ours, WARM_UP_S.node * scale);
    for (const [home, steps] of await ramp(
      pool === USUAL_POOL ? [...engines, saga] : engines,
      STEP_S * scale,
    ))
      if (home === saga) sagaCurve.steps = steps;
      else curves.push({ name: home.name, pool, steps });
    for (const engine of engines) await engine.check();
  }
  const figures = curves
    .toSorted((a, b) => a.name.localeCompare(b.name) || Number(a.pool) - Number(b.pool))
    .flatMap((curve) => rateFigures(sagaCurve, curve));

  // Last, so that Temporal has cleared its queues, and no engine is timed on tables that were just compacted.
  const temporal = await saga.temporalBytesPerPayment();
  const postgres = await bytesPerPayment(saga, scale);
  for (const engine of engines) {
    const bytes = await bytesPerPayment(engine, scale);
    const title = `split, saga beside ${engine.name}: bytes for each payment`;
    figures.push(
      share(`${title}, in PostgreSQL`, postgres, bytes),
      share(`${title}, in Temporal's store`, temporal, bytes),
      share(`${title}, in both`, postgres + temporal, bytes),
    );
  }
  return figures;
}

/** Over further payments, with no human work among them. */
async function bytesPerPayment(home: Home, scale: number): Promise<number> {
  const [before, { settled }] = [await home.storedBytes(), await home.progress()];
  for (let batch = 0; batch < BATCHES_WEIGHED * scale; batch++) await payAtOnce(home, BATCH);
  await home.check();
  return ((await home.storedBytes()) - before) / ((await home.progress()).settled - settled);
}

/** Payments as fast as it settles them, while people work. */
async function warm(home: Home, seconds: number): Promise<void> {
  await Promise.all([
    closedLoop(
      { clients: 1, seconds },
      () => payAtOnce(home, BATCH),
      () => Promise.resolve(),
    ),
    openLoop({ perSecond: CASES_A_SECOND, seconds }, () => home.people.work(noWaits())),
  ]);
}
