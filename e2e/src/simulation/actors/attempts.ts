import { setImmediate } from 'node:timers/promises';
import type { Database } from '@countersign/database';
import { DOMAIN_NAMES, type Domains } from '@countersign/domain-catalogue';
import type { Call } from '@countersign/saga';
import type { Workflows } from '@countersign/saga-host';
import { dyingBeforeCommit, overriding, paymentNode } from '../payment-node.js';
import { Unreachable, type Move, type Part, type World } from '../world.js';

/** The run of a workflow that an attempt is made for. At a pace of 0, its process has died. */
export interface Owner {
  name: string;
  pace: number;
}

/** How an attempt fails. One that times out goes on, at `latePace`. */
export interface Failure {
  kind: 'never arrives' | 'is rolled back' | 'times out' | 'loses its reply';
  /** If it has no more writes than this, it loses its reply instead. */
  writesBefore: number;
  latePace: number;
}

type Activities = Record<string, (input: unknown) => Promise<unknown>>;

/** Resolves when it is a write's turn, and says whether the write may commit. */
type Turn = (part: Part) => Promise<boolean>;

/**
 * Runs the real activities. Each attempt stops before every write until the scheduler picks it, so attempts
 * interleave, die and land late between any two writes, and yet only one of them is ever running.
 */
export class Attempts {
  private readonly unstarted: (() => void)[] = [];
  private readonly stopped = new Set<{ weight(): number; resume(): void }>();
  private onStop: () => void = () => undefined;
  private defect: { error: unknown } | undefined;

  constructor(
    private readonly world: World,
    private readonly parts: { db: Database; domains: Domains; workflows: Workflows },
  ) {}

  /** Rejects with `Unreachable` if it is given a `failure` or meets an outage. It may take effect all the same. */
  make(
    owner: Owner,
    { activity, input }: Pick<Call, 'activity' | 'input'>,
    { isRetry, failure }: { isRetry: boolean; failure: Failure | undefined },
  ): Promise<unknown> {
    const { world } = this;
    const name = `${owner.name} ${activity}`;
    let writes = 0;
    let latePace: number | undefined;

    return new Promise((resolve, reject) => {
      const fail = (how: string) => {
        world.note(`${name} ${how}`);
        reject(new Unreachable(how));
      };
      const turn: Turn = async (part) => {
        const failing = writes++ === failure?.writesBefore ? failure.kind : undefined;
        if (failing === 'times out') {
          latePace = failure?.latePace;
          fail(failing);
        }
        await this.stop(() => latePace ?? owner.pace);
        if (world.down.has(part)) throw new Unreachable(`finds ${part} down`);
        if (failing === 'never arrives') throw new Unreachable(failing);
        if (latePace) world.count('late write');
        world.note(`${name} reaches ${part}${latePace ? ', late' : ''}`);
        return failing !== 'is rolled back';
      };

      this.unstarted.push(() => {
        const { db, domains, workflows } = this.parts;
        // A node of its own: on a shared one, a stopped attempt would hold up the batch behind it.
        const node = paymentNode(
          world,
          { db: takingTurns(db, turn), domains: inTurn(domains, turn), workflows },
          isRetry,
        );
        const work = (node.activities as unknown as Activities)[activity];
        if (!work) throw new Error(`Expected an activity ${activity}, but found none.`);
        void work(input)
          .then((answer) => {
            world.note(
              `${name} answers ${JSON.stringify(answer ?? null)}${failure ? ', but nobody hears' : ''}`,
            );
            if (failure) reject(new Unreachable('The reply was lost.'));
            else resolve(answer);
          })
          .catch((error: unknown) =>
            error instanceof Unreachable ? fail(error.message) : this.report(error),
          )
          .finally(() => this.onStop());
      });
    });
  }

  moves(): Move[] {
    return [...this.stopped].map((attempt) => ({
      weight: attempt.weight(),
      make: () => {
        this.stopped.delete(attempt);
        return this.untilItStops(() => attempt.resume());
      },
    }));
  }

  /** Lets stories take in their answers, and brings each new attempt to its first write. Throws any defect. */
  async settle(): Promise<void> {
    for (;;) {
      await setImmediate();
      if (this.defect) throw this.defect.error;
      const start = this.unstarted.shift();
      if (!start) return;
      await this.untilItStops(start);
    }
  }

  report(error: unknown): void {
    this.defect ??= { error };
  }

  private untilItStops(go: () => void): Promise<void> {
    return new Promise((resolve) => {
      this.onStop = resolve;
      go();
    });
  }

  private stop(weight: () => number): Promise<void> {
    return new Promise((resume) => {
      this.stopped.add({ weight, resume });
      this.onStop();
    });
  }
}

function takingTurns(db: Database, turn: Turn): Database {
  const next = async () => ((await turn('saga database')) ? db : dyingBeforeCommit(db));
  return overriding(db, {
    transaction: async (work) => (await next()).transaction(work),
    async query(statement, parameters) {
      const text = typeof statement === 'string' ? statement : statement.text;
      if (/^\s*SELECT/.test(text)) return db.query(statement, parameters);
      return (await next()).transaction((tx) => tx.query(statement, parameters));
    },
  });
}

/** A domain's operation is one transaction, so it takes one turn. */
function inTurn(domains: Domains, turn: Turn): Domains {
  const wrapped = DOMAIN_NAMES.map((name) => {
    const operations = Object.entries(domains[name] as unknown as Activities).map(([operation, call]) => [
      operation,
      async (request: unknown) => {
        if (!(await turn(name))) throw new Unreachable('is rolled back');
        return call(request);
      },
    ]);
    return [name, Object.fromEntries(operations) as Activities];
  });
  return Object.fromEntries(wrapped) as Domains;
}
