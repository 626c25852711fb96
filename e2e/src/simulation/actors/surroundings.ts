import { DOMAIN_NAMES } from '@countersign/domain-catalogue';
import { sweep, type SagaHost } from '@countersign/saga-host';
import type { Observation } from '../checks/observe.js';
import { HOUR_MS, unlessUnreachable, type Move, type Part, type World } from '../world.js';
import type { SimulatedTemporal } from './temporal.js';

const PARTS: Part[] = [...DOMAIN_NAMES, 'saga database', 'task service'];

/** Time, outages, and the real sweeper. */
export class Surroundings {
  constructor(
    private readonly world: World,
    private readonly host: SagaHost,
    private readonly temporal: SimulatedTemporal,
  ) {}

  moves({ runs }: Observation): Move[] {
    const { world } = this;
    const recoveries = [...world.down].map((part) => ({
      weight: 0.15,
      make: () => {
        world.down.delete(part);
        world.note(`${part} is back`);
      },
    }));
    const needsSweeping = runs.some(
      ({ id, ended, news }) => !ended && (news || !this.temporal.isRunning({ correlationId: id })),
    );
    return needsSweeping ? [...recoveries, { weight: 0.2, make: () => this.sweep() }] : recoveries;
  }

  faults(): Move[] {
    const { world } = this;
    return [
      world.fault('time jump', () =>
        this.passUntil(world.now + world.random.pick([2_000, HOUR_MS, 5 * HOUR_MS, 50 * HOUR_MS])),
      ),
      world.fault('outage', () => {
        const part = world.random.pick(PARTS);
        world.down.add(part);
        world.note(`${part} goes down`);
      }),
    ];
  }

  passUntil(time: number): void {
    this.world.now = Math.max(time, this.world.now);
    this.world.note('time has passed');
  }

  private async sweep(): Promise<void> {
    const { runs } = this.host;
    this.world.note('the sweeper comes by');
    await sweep(runs, this.temporal, await runs.page('unfinished', '', 100), () => true).catch(
      unlessUnreachable,
    );
  }
}
