import { LIMITS } from '../limits.js';
import type { ProcessModel } from '../model.js';
import type { Change } from './effects.js';
import { Execution } from './execution.js';
import type { Guard } from './guards.js';
import type { InstanceState, Operation, Token } from './state.js';

/** Time, identifiers and models come from outside, so the same inputs always give the same run. */
export interface RunContext {
  now: number;
  newId(): string;
  model(definitionId: string): ProcessModel;
}

const NONE: ReadonlySet<number> = new Set();

/** One command's work on one root instance: its state, what is planned, and what has changed. */
export class Run {
  readonly changes: Change[] = [];
  agenda: Operation[] = [];
  /** The optional activities that are under way, outermost first. */
  readonly guards: Guard[] = [];
  /** The token whose own work is being done, as opposed to a listener's or a mapping's. */
  working: number | undefined;
  /** How many triggers in a row led to this run. */
  triggerDepth = 0;
  /** Who asked for it, if a person did. */
  actor: string | null = null;
  /** The scopes in which a token has come or gone. A join anywhere else is as it was, and is not looked at. */
  readonly stirred = new Set<number | undefined>();
  state!: InstanceState;
  private children = new Map<number | undefined, Set<number>>();
  private liveTokens = 0;

  /** Takes `state` over, and changes it in place. A frozen token may be shared: it is copied before it is used. */
  constructor(
    state: InstanceState,
    readonly context: RunContext,
  ) {
    this.adopt(state);
  }

  /** Undefined once the instance has ended. */
  get root(): Execution | undefined {
    const [id] = this.childrenOf(undefined);
    return id === undefined ? undefined : new Execution(this, id);
  }

  get tokenCount(): number {
    return this.liveTokens;
  }

  token(id: number): Token {
    const token = this.state.tokens[id];
    if (!token) throw new Error(`Token ${id} has ended.`);
    return Object.isFrozen(token)
      ? (this.state.tokens[id] = JSON.parse(JSON.stringify(token)) as Token)
      : token;
  }

  find(matches: (token: Readonly<Token>) => boolean | undefined): Execution[] {
    return Object.values(this.state.tokens)
      .filter(matches)
      .map(({ id }) => new Execution(this, id));
  }

  childrenOf(tokenId: number | undefined): ReadonlySet<number> {
    return this.children.get(tokenId) ?? NONE;
  }

  plan(type: Operation['type'], { id }: Execution, name?: string): void {
    this.agenda.push({ type, tokenId: id, name });
  }

  addToken(detail: Omit<Token, 'id' | 'phase'>): Execution {
    if (this.liveTokens >= LIMITS.liveTokens)
      throw new Error(`An instance may have ${LIMITS.liveTokens} tokens.`);
    const token: Token = { id: ++this.state.lastTokenId, phase: 'arriving', ...detail };
    this.state.tokens[token.id] = token;
    this.link(token);
    this.stirred.add(token.parentId);
    return new Execution(this, token.id);
  }

  removeToken({ token }: Execution): void {
    Reflect.deleteProperty(this.state.tokens, token.id);
    this.children.get(token.parentId)?.delete(token.id);
    this.children.delete(token.id);
    this.liveTokens--;
    this.stirred.add(token.parentId);
  }

  /** Takes up work that an earlier command left unfinished, which may have been anywhere. */
  resume(operations: Operation[]): void {
    this.agenda.push(...operations);
    for (const scopeId of this.children.keys()) this.stirred.add(scopeId);
  }

  /** Goes on from another state of the same instance. */
  adopt(state: InstanceState): void {
    this.state = state;
    this.children = new Map();
    this.liveTokens = 0;
    for (const token of Object.values(state.tokens)) this.link(token);
  }

  private link({ id, parentId }: Token): void {
    const siblings = this.children.get(parentId);
    if (siblings) siblings.add(id);
    else this.children.set(parentId, new Set([id]));
    this.liveTokens++;
  }
}
