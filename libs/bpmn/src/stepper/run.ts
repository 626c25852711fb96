import { LIMITS } from '../limits.js';
import type { ProcessModel } from '../model.js';
import type { Change } from './effects.js';
import { Execution } from './execution.js';
import type { InstanceState, Operation, Token } from './state.js';
import { Tokens, type TokenKey } from './tokens.js';
import type { UndoPoint } from './undo-points.js';

/** Time, identifiers and models come from outside, so the same inputs always give the same run. */
export interface RunContext {
  now: number;
  newId(): string;
  model(definitionId: string): ProcessModel;
}

/** One command's work on one root instance: its state, what is planned, and what has changed. */
export class Run {
  readonly changes: Change[] = [];
  agenda: Operation[] = [];
  /** The optional activities that are under way, outermost first. */
  readonly undoPoints: UndoPoint[] = [];
  /** The token whose own work is being done, as opposed to a listener's or a mapping's. */
  working: number | undefined;
  /** How many triggers in a row led to this run. */
  triggerDepth = 0;
  /** Who asked for it, if a person did. */
  actor: string | null = null;
  /** The scopes in which a token has come or gone. A join anywhere else is as it was, and is not looked at. */
  readonly stirred = new Set<number>();
  state!: Omit<InstanceState, 'tokens'>;
  /** The tokens as the run found them. It never alters these. */
  stored!: Tokens;
  tokens!: Tokens;

  constructor(
    state: InstanceState,
    readonly context: RunContext,
  ) {
    this.adopt(state);
  }

  /** Undefined once the instance has ended. */
  get root(): Execution | undefined {
    return this.with('in 0')[0];
  }

  token(id: number): Token {
    const token = this.tokens.edit(id);
    if (!token) throw new Error(`Token ${id} has ended.`);
    return token;
  }

  with(key: TokenKey): Execution[] {
    return this.tokens.with(key).map(({ id }) => new Execution(this, id));
  }

  /** Looks at every token. What is done once for each of a multi-instance uses `with`. */
  find(matches: (token: Readonly<Token>) => boolean | undefined): Execution[] {
    return this.tokens
      .all()
      .filter(matches)
      .map(({ id }) => new Execution(this, id));
  }

  plan(type: Operation['type'], { id }: Execution, name?: string): void {
    this.agenda.push({ type, tokenId: id, name });
  }

  addToken(detail: Omit<Token, 'id' | 'phase'>): Execution {
    if (this.tokens.size >= LIMITS.liveTokens)
      throw new Error(`An instance may have ${LIMITS.liveTokens} tokens.`);
    const token: Token = { id: ++this.state.lastTokenId, phase: 'arriving', ...detail };
    this.tokens.put(token.id, token);
    this.stirred.add(token.parentId ?? 0);
    return new Execution(this, token.id);
  }

  removeToken({ token }: Execution): void {
    this.tokens.put(token.id, null);
    this.stirred.add(token.parentId ?? 0);
  }

  /** Takes up work that an earlier command left unfinished, which may have been anywhere. */
  resume(operations: Operation[]): void {
    this.agenda.push(...operations);
    for (const { phase, parentId = 0 } of this.tokens.all())
      if (phase === 'joining') this.stirred.add(parentId);
  }

  /** Goes on from another state of the same instance. `stored` are its tokens, if they are kept apart from it. */
  adopt({ tokens, ...state }: InstanceState, stored = Tokens.of(Object.values(tokens))): void {
    this.state = state;
    this.stored = stored;
    this.tokens = new Tokens(stored);
  }

  snapshot(): InstanceState {
    return { ...this.state, tokens: Object.fromEntries(this.tokens.all().map((token) => [token.id, token])) };
  }
}
