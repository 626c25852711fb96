import type { Domains } from '@countersign/domain-catalogue';
import type { PaymentSide } from '@countersign/payments';
import { Customers } from './actors/customers.js';
import { Forger } from './actors/forger.js';
import { Network, underNewId } from './actors/network.js';
import { People } from './actors/people.js';
import { Surroundings } from './actors/surroundings.js';
import { SimulatedTemporal } from './actors/temporal.js';
import { Watch, endingOf } from './checks/at-every-step.js';
import {
  checkAgreement,
  checkBooks,
  checkEndings,
  checkOpenReviews,
  checkParked,
} from './checks/at-the-end.js';
import { broken } from './checks/broken.js';
import { counts, observe, type Observation } from './checks/observe.js';
import { paymentNode } from './payment-node.js';
import type { Site } from './site.js';
import { HOUR_MS, type Move, type World } from './world.js';

const MOVE_MS = 10;
/** Several times what the longest healthy scenario needs. */
const MOVES_TO_FINISH = 500;
/** A pause before asking again is shorter. The safety net, by which a workflow looks at its row unasked, is longer. */
const SHORT_TIMER_MS = HOUR_MS;

/** One seed's scenario: a storm, the healing, and the checks. Throws `Broken` at the first that fails. */
export class Scenario {
  private readonly temporal: SimulatedTemporal;
  private readonly node: PaymentSide;
  private readonly network: Network;
  private readonly forger: Forger;
  private readonly people: People;
  private readonly customers: Customers;
  private readonly surroundings: Surroundings;
  private readonly watch: Watch;
  private seen!: Observation;

  constructor(
    private readonly world: World,
    private readonly site: Site,
    domains: Domains,
  ) {
    const { sagaDb: db, tasks } = site;
    const temporal = (this.temporal = new SimulatedTemporal(world, db, domains));
    const node = (this.node = paymentNode(world, { db, domains, workflows: temporal }));
    this.network = new Network(world, { saga: { db, handler: node.host.seamHandler }, engine: tasks });
    this.forger = new Forger(world, this.network);
    this.people = new People(world, tasks);
    this.customers = new Customers(world, { node, domains, tasks, temporal });
    this.surroundings = new Surroundings(world, node.host, temporal);
    this.watch = new Watch(this.people, this.customers);
  }

  async play(): Promise<void> {
    try {
      await this.make(() => this.customers.arrive());
      await this.finish(() => this.byMachines());
      await this.storm();
      await this.heal();
      await this.checkTheEnd();
      await this.repeatEverything();
    } finally {
      this.temporal.haltAll();
    }
  }

  private async storm(): Promise<void> {
    const { world, temporal, network, forger, people, customers, surroundings } = this;
    world.note('--- the storm begins');
    world.stormy = true;
    for (let left = world.random.between(40, 160); left > 0; left--) {
      const moves = this.byAnybody();
      if (moves.length === 0 && this.seen.runs.every(({ ended }) => ended)) break;
      const faults = [temporal, network, forger, people, customers, surroundings].flatMap((actor) =>
        actor.faults(this.seen),
      );
      const timer = temporal.nextTimer(SHORT_TIMER_MS);
      if (timer !== undefined) moves.push({ weight: 0.2, make: () => surroundings.passUntil(timer) });
      const possible = [...moves, ...faults].filter(({ weight }) => weight > 0);
      if (possible.length === 0) break;
      await this.makeOneOf(possible);
    }
    world.stormy = false;
  }

  private async heal(): Promise<void> {
    this.world.note('--- the storm is over');
    this.world.down.clear();
    await this.finish(() => this.byMachines());
    checkOpenReviews(this.seen);
    await this.finish(() => this.byAnybody());
    await checkEndings(this.site.sagaDb, this.seen, this.customers);
    // A workflow whose saga was ended by a zombie may still be asleep.
    await this.finish(() => this.byAnybody(), Infinity);
  }

  private async checkTheEnd(): Promise<void> {
    const { site, seen, world } = this;
    await checkEndings(site.sagaDb, seen, this.customers);
    await checkBooks(site.sagaDb, seen, this.customers);
    await checkAgreement(site.tasks, seen);
    await checkParked(site.sagaDb, this.forger);
    const [flaw] = (await this.node.reconcile()).breaks;
    if (flaw) broken('reconcile', `${flaw.subject}: ${flaw.detail}`);

    for (const run of seen.runs) {
      if (this.customers.orderOf(run.id).saga === 'payment') world.count(`payment ${endingOf(run)}`);
    }
    for (const review of seen.conversations) {
      world.count(
        `${review.step.replace(/:.*/, '')} ${counts(review) ? 'decided' : (review.outcome ?? review.state)}`,
      );
    }
  }

  private async repeatEverything(): Promise<void> {
    const { site, network, customers } = this;
    this.world.note('--- everything is sent again');
    const before = await site.digests();
    for (const letter of network.sent.toReversed()) {
      await network.deliver(letter);
      await network.deliver(underNewId(letter));
    }
    for (const order of customers.orders) await customers.repeat(order);
    const changed = (await site.digests()).find(({ digest }, index) => digest !== before[index]?.digest);
    if (changed) broken('a repeat changes nothing', `Sending everything again changed ${changed.table}.`);
  }

  /** Makes moves, and waits for timers of up to `longestTimerMs`, until none is left. */
  private async finish(moves: () => Move[], longestTimerMs = SHORT_TIMER_MS): Promise<void> {
    for (let left = MOVES_TO_FINISH; left > 0; left--) {
      const possible = moves();
      const timer = this.temporal.nextTimer(longestTimerMs);
      if (possible.length > 0) await this.makeOneOf(possible);
      else if (timer !== undefined) this.surroundings.passUntil(timer);
      else return;
    }
    broken('every saga ends', `${MOVES_TO_FINISH} moves without a fault were not enough.`);
  }

  private byMachines(): Move[] {
    return [this.temporal, this.network, this.surroundings]
      .flatMap((actor) => actor.moves(this.seen))
      .filter(({ weight }) => weight > 0);
  }

  private byAnybody(): Move[] {
    return [...this.byMachines(), ...this.people.moves(this.seen), ...this.customers.moves()];
  }

  private makeOneOf(moves: Move[]): Promise<void> {
    return this.make(() => this.world.random.weighted(moves).make());
  }

  private async make(move: () => unknown): Promise<void> {
    this.world.now += MOVE_MS;
    this.world.count('moves');
    await move();
    await this.temporal.attempts.settle();
    this.seen = await observe(this.site.sagaDb);
    this.watch.check(this.seen);
  }
}
