import { copyOf, type Token } from './state.js';

/** What a token can be found by, without a look at the others. */
export type TokenKey =
  | `in ${number}`
  | `joining in ${number}`
  | `job ${string}`
  | `task ${string}`
  | `instance ${string}`
  | `saga ${string}`
  | `${'message' | 'signal' | 'conditional'} ${string}`;

/**
 * An instance's tokens, as a layer of changes over those below, which it never alters. So a command pays only for the
 * tokens that it touches, an optional activity is undone by dropping its layer, and commands can share what is stored.
 */
export class Tokens {
  /** Null stands for a token that has gone. */
  readonly changed = new Map<number, Token | null>();
  /** Of every process that has had a token here. */
  readonly definitionIds: Set<string>;
  size: number;
  /** It may list a token that no longer has the key. */
  private readonly index = new Map<string, Set<number>>();
  private readonly childCounts = new Map<number, number>();

  static of(tokens: Iterable<Token>): Tokens {
    const layer = new Tokens();
    for (const token of tokens) layer.put(token.id, token);
    return layer;
  }

  constructor(readonly below?: Tokens) {
    this.size = below?.size ?? 0;
    this.definitionIds = new Set(below?.definitionIds);
  }

  peek(id: number): Readonly<Token> | undefined {
    const own = this.changed.get(id);
    return own === undefined ? this.below?.peek(id) : (own ?? undefined);
  }

  /** The token, to be changed in place. */
  edit(id: number): Token | undefined {
    const own = this.changed.get(id);
    if (own !== undefined) return own ?? undefined;
    const shared = this.below?.peek(id);
    const copy = shared && copyOf(shared);
    if (copy) this.changed.set(id, copy);
    return copy;
  }

  /** Adds, replaces or, with null, removes it. Put a token again when it gains a key. */
  put(id: number, token: Token | null): void {
    const before = this.peek(id);
    const growth = Number(token !== null) - Number(before !== undefined);
    const parentId = (token ?? before)?.parentId ?? 0;
    if (growth !== 0) this.childCounts.set(parentId, this.countIn(parentId) + growth);
    this.size += growth;
    if (token || this.below?.peek(id)) this.changed.set(id, token);
    else this.changed.delete(id);
    if (token?.process) this.definitionIds.add(token.process.definitionId);
    if (token)
      for (const key of keysOf(token)) this.index.set(key, (this.index.get(key) ?? new Set()).add(id));
    else if (before) for (const key of keysOf(before)) this.index.get(key)?.delete(id);
  }

  /** The root is in 0. */
  countIn(parentId: number): number {
    return this.childCounts.get(parentId) ?? this.below?.countIn(parentId) ?? 0;
  }

  /** Oldest first. */
  with(key: TokenKey): Readonly<Token>[] {
    return this.living((layer) => layer.index.get(key)).filter((token) => keysOf(token).includes(key));
  }

  all(): Readonly<Token>[] {
    return this.living((layer) => layer.changed.keys());
  }

  /** Applies this layer's changes to another, and returns that. */
  mergeInto(target: Tokens): Tokens {
    for (const [id, token] of this.changed) target.put(id, token);
    return target;
  }

  /** The same tokens in few layers. Each is merged only once it rivals the next in size, so rarely with a large one. */
  compacted(): Tokens {
    const { below, changed } = this;
    if (!below || changed.size * 4 < below.changed.size) return this;
    return this.mergeInto(below.mergeInto(new Tokens(below.below))).compacted();
  }

  private living(idsOf: (layer: Tokens) => Iterable<number> | undefined): Readonly<Token>[] {
    return [...this.gather(idsOf, new Set())].sort((a, b) => a - b).flatMap((id) => this.peek(id) ?? []);
  }

  private gather(idsOf: (layer: Tokens) => Iterable<number> | undefined, ids: Set<number>): Set<number> {
    for (const id of idsOf(this) ?? []) ids.add(id);
    return this.below?.gather(idsOf, ids) ?? ids;
  }
}

function keysOf({ parentId = 0, phase, jobs, task, process, awaits, subscriptions }: Token): TokenKey[] {
  const keys: TokenKey[] = [`in ${parentId}`];
  if (phase === 'joining') keys.push(`joining in ${parentId}`);
  if (task) keys.push(`task ${task.id}`);
  if (process) keys.push(`instance ${process.instanceId}`);
  if (awaits) keys.push(`saga ${awaits.key}`);
  for (const { id } of jobs ?? []) keys.push(`job ${id}`);
  for (const { kind, name } of subscriptions ?? []) keys.push(`${kind} ${name}`);
  return keys;
}
