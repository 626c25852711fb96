import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { seam } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { Inbox, Keyring, Relay, type SeamHandler, type Side } from '@countersign/seam';
import type { Observation } from '../checks/observe.js';
import { dyingBeforeCommit } from '../payment-node.js';
import { SLOW, Unreachable, unlessUnreachable, type Move, type World } from '../world.js';

export interface Letter {
  to: Side;
  name: string;
  record: Uint8Array;
}

const [sagaKey, engineKey, strangerKey] = [
  generateKeyPairSync('ed25519'),
  generateKeyPairSync('ed25519'),
  generateKeyPairSync('ed25519'),
];

export const KEYS = {
  saga: new Keyring(sagaKey.privateKey, [engineKey.publicKey]),
  engine: new Keyring(engineKey.privateKey, [sagaKey.publicKey]),
  stranger: new Keyring(strangerKey.privateKey, [sagaKey.publicKey]),
};

const OTHER = { saga: 'engine', engine: 'saga' } as const;
const PART = { saga: 'saga database', engine: 'task service' } as const;

/** Carries records from the real relays to the real inboxes, in any order and at least once. */
export class Network {
  /** Everything that a relay has sent. */
  readonly sent: Letter[] = [];
  private readonly unacknowledged = new Set<Letter & { weight: number }>();

  constructor(
    private readonly world: World,
    private readonly sides: Record<Side, { db: Database; handler: SeamHandler }>,
  ) {}

  moves({ outboxes }: Observation): Move[] {
    const isUp = (side: Side) => !this.world.down.has(PART[side]);
    const relays = outboxes.filter(isUp).map((side) => ({ weight: 1, make: () => this.relay(side) }));
    const deliveries = [...this.unacknowledged]
      .filter(({ to }) => isUp(to))
      .map((letter) => ({
        weight: letter.weight,
        make: async () => (await this.deliver(letter)) && this.unacknowledged.delete(letter),
      }));
    return [...relays, ...deliveries];
  }

  faults(): Move[] {
    const { world, sent } = this;
    if (sent.length === 0) return [];
    return [
      world.fault('duplicate, same id', () => this.post(world.random.pick(sent))),
      world.fault('duplicate, new id', () => this.post(underNewId(world.random.pick(sent)))),
    ];
  }

  post(letter: Letter): void {
    const slow = this.world.strikes('slow message');
    this.world.note(`${letter.name} is on its way${slow ? ', slowly' : ''}`);
    this.unacknowledged.add({ ...letter, weight: slow ? SLOW : 1 });
  }

  /** Says whether it was acknowledged. */
  async deliver({ to, name, record }: Letter): Promise<boolean> {
    const { world } = this;
    const { db, handler } = this.sides[to];
    const lost = world.strikes('lost message');
    world.note(`${name} ${lost ? 'is lost: its handler dies before the commit' : 'arrives'}`);
    try {
      await new Inbox(lost ? dyingBeforeCommit(db) : db, KEYS[to], to, handler).receive([record]);
    } catch (error) {
      unlessUnreachable(error);
      return false;
    }
    if (!world.strikes('lost acknowledgement')) return true;
    world.note('its acknowledgement is lost');
    return false;
  }

  private async relay(from: Side): Promise<void> {
    const { db } = this.sides[from];
    const dies = this.world.strikes('lost acknowledgement');
    const relay = new Relay(dies ? dyingBeforeCommit(db) : db, KEYS[from], {
      send: (records) => {
        if (this.world.strikes('lost message')) {
          this.world.note(`the ${from}'s relay cannot send`);
          return Promise.reject(new Unreachable('The broker did not answer.'));
        }
        for (const { value: record } of records) {
          const { correlationId, step, body } = envelopeIn(record);
          const letter = {
            to: OTHER[from],
            name: `${body?.$case ?? ''}(${`${correlationId} ${step}`.trim()})`,
            record,
          };
          this.sent.push(letter);
          this.post(letter);
        }
        if (dies) this.world.note(`the ${from}'s relay dies before its commit`);
        return Promise.resolve();
      },
    });
    await relay.relayBatch().catch(unlessUnreachable);
  }
}

/** The same content, as if its sender had written it a second time. */
export function underNewId({ to, name, record }: Letter): Letter {
  const envelope = seam.Envelope.encode({ ...envelopeIn(record), messageId: randomUUID() }).finish();
  return { to, name: `${name} under a new id`, record: KEYS[OTHER[to]].seal(envelope) };
}

function envelopeIn(record: Uint8Array): seam.Envelope {
  return seam.Envelope.decode(seam.SignedEnvelope.decode(record).envelope);
}
