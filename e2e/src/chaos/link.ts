import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Transform } from 'node:stream';

/** `deaf` passes requests on and loses their replies. A number is a delay each way, in milliseconds. */
export type LinkState = 'whole' | 'cut' | 'deaf' | number;

const LOOPBACK = '127.0.0.1';

/** A TCP proxy on loopback. Given several ports, it takes them in turn, as a load balancer would. */
export class Link {
  private state: LinkState = 'whole';
  private connections = 0;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((socket) => this.join(socket));

  private constructor(private readonly ports: number[]) {}

  static async to(...ports: number[]): Promise<Link> {
    const link = new Link(ports);
    await once(link.server.listen(0, LOOPBACK), 'listening');
    return link;
  }

  get address(): string {
    return `${LOOPBACK}:${(this.server.address() as AddressInfo).port}`;
  }

  set(state: LinkState): void {
    // A stream that has lost bytes cannot go on.
    if (state === 'cut' || this.state === 'deaf') for (const socket of this.sockets) socket.destroy();
    this.state = state;
  }

  close(): void {
    this.set('cut');
    this.server.close();
  }

  private join(caller: Socket): void {
    if (this.state === 'cut') return void caller.destroy();
    const callee = connect(this.ports[this.connections++ % this.ports.length] ?? 0, LOOPBACK);
    for (const [from, to] of [
      [caller, callee],
      [callee, caller],
    ] as const) {
      this.sockets.add(from.setNoDelay());
      from.on('error', () => to.destroy()).on('close', () => this.sockets.delete(from));
      from.pipe(this.line(from === callee)).pipe(to);
      to.on('close', () => from.destroy());
    }
  }

  private line(carriesReplies: boolean): Transform {
    return new Transform({
      transform: (bytes: Buffer, _encoding, done) => {
        if (typeof this.state === 'number') setTimeout(done, this.state, null, bytes);
        else done(null, carriesReplies && this.state === 'deaf' ? undefined : bytes);
      },
    });
  }
}
