import { randomUUID } from 'node:crypto';
import { seam } from '@countersign/contracts';
import type { ConversationRow, Observation } from '../checks/observe.js';
import type { Move, World } from '../world.js';
import { KEYS, type Network } from './network.js';

const vote = (subject: string) => ({ subject, decision: 'approve', ticked: [], groups: ['compliance'] });

/** Each of these must be parked. */
const BAD_SEALS: Record<string, (envelope: Uint8Array) => Uint8Array> = {
  unsigned: (envelope) =>
    seam.SignedEnvelope.encode({ envelope, keyId: '', signature: new Uint8Array() }).finish(),
  'signed by a stranger': (envelope) => KEYS.stranger.seal(envelope),
  'with the signature of another message': (envelope) => {
    const other = seam.SignedEnvelope.decode(KEYS.engine.seal(Buffer.from('another message')));
    return seam.SignedEnvelope.encode({ ...other, envelope }).finish();
  },
};

/** Each of these is well signed, as by an engine with a defect, and must count as no decision. */
const FLAWS: Record<string, (asked: ConversationRow) => Partial<seam.ProcessDecided>> = {
  'on other facts': () => ({ factsDigest: '0'.repeat(64) }),
  'by too few people': ({ people }) => ({ votes: people > 1 ? [vote('officer-1'), vote('officer-1')] : [] }),
  'with the vote of the initiator': ({ people, initiator }) => ({
    votes: [vote(initiator), vote('officer-1')].slice(0, people),
  }),
};

/** Sends approvals that no people gave. */
export class Forger {
  /** In hex. */
  readonly badlySigned: string[] = [];

  constructor(
    private readonly world: World,
    private readonly network: Network,
  ) {}

  faults({ conversations }: Observation): Move[] {
    if (conversations.length === 0) return [];
    return [this.world.fault('forgery', () => this.forge(this.world.random.pick(conversations)))];
  }

  private forge(asked: ConversationRow): void {
    const { id: correlationId, step, factsDigest } = asked;
    const kind = this.world.random.pick([...Object.keys(BAD_SEALS), ...Object.keys(FLAWS)]);
    const votes = [vote('officer-1'), vote('officer-2')];
    const value = { outcome: 'approve', votes, factsDigest, processInstanceId: '', ...FLAWS[kind]?.(asked) };
    const envelope = seam.Envelope.encode({
      messageId: randomUUID(),
      schemaVersion: 1,
      correlationId,
      step,
      traceparent: '',
      tracestate: '',
      body: { $case: 'processDecided', value },
    }).finish();

    const badly = BAD_SEALS[kind]?.(envelope);
    if (badly) this.badlySigned.push(Buffer.from(badly).toString('hex'));
    const name = `a forged approval(${correlationId} ${step}) ${kind}`;
    this.network.post({ to: 'saga', name, record: badly ?? KEYS.engine.seal(envelope) });
  }
}
